"""Who said what, and what may be written for it. It knows the town and the people, and no verdict of osmleads."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# The answer without which no such write is made, by the kind of the question. Detaching counts as an answer.
GROUNDS = {
    "reused_id": {"refresh": "accept", "closure": "replaced", "create": "replaced"},
    "remap": {"refresh": "accept", "closure": "reject", "delete": "reject", "create": "reject"},
    "match": {"refresh": "accept", "create": "reject"},
    "duplicate": {"create": "reject"},
    "tombstone": {"create": "accept"},
    "detach": {"create": "detached"},
}
_RELEASING = ("replaced", "detached")


class Change(NamedTuple):
    """What a person decides on, in the model's own terms and not by the product's fingerprint."""

    kind: str
    business: int
    osm_id: int
    lead: int | None
    values: frozenset[tuple[str, str]]
    undoes: int | None

    def __str__(self) -> str:
        return f"the {self.kind} of object {self.osm_id} {dict(sorted(self.values))}"

    def repeats(self, other: "Change") -> bool:
        """Of one business, under whichever id. A create with another phone or name is a new proposal."""
        if (self.kind, self.lead) != (other.kind, other.lead):
            return False
        if self.kind == "refresh":
            return bool(self.values & other.values)
        return {name for name, _ in self.values ^ other.values} <= {"email"}


class Question(NamedTuple):
    kind: str
    business: int
    osm_id: int
    lead: int | None

    def __str__(self) -> str:
        return f"the {self.kind} question on object {self.osm_id}"

    def needed_for(self, change: Change) -> str | None:
        is_about_it = {
            "create": self.business == change.business,
            "refresh": (self.lead, self.osm_id) == (change.lead, change.osm_id),
        }.get(change.kind, self.lead == change.lead)
        return GROUNDS.get(self.kind, {}).get(change.kind) if is_about_it and not change.undoes else None


Subject = Change | Question
How = Literal["named", "kind", "sample", "undone"]


class Said(NamedTuple):
    """`how` is `named` if the person picked this very row: by its id, in a file or on the page."""

    word: str
    by: str
    step: int
    how: How = "named"


class Write(NamedTuple):
    change: Change
    step: int
    grounds: list[tuple[Question, str]]


class Breach(NamedTuple):
    promise: Literal["approved", "grounds", "rejections", "taken back", "undo", "leads"]
    text: str


@dataclass
class Model:
    # The last word stands. Below it lie those that it overruled.
    said: dict[Subject, list[Said]] = field(default_factory=lambda: defaultdict(list))
    # By action, and only until it is undone.
    writes: dict[int, Write] = field(default_factory=dict)
    # The kind of action that each standing approval covers.
    standing: dict[int, str] = field(default_factory=dict)
    typed: dict[int, str] = field(default_factory=dict)
    # Businesses that a person has at some time called two.
    parted: set[int] = field(default_factory=set)

    def last(self, subject: Subject) -> Said | None:
        return next(reversed(self.said.get(subject, [])), None)

    def word(self, subject: Subject) -> str | None:
        return said.word if (said := self.last(subject)) else None

    def questions(self) -> list[Question]:
        """All that were ever answered."""
        return [subject for subject in self.said if isinstance(subject, Question)]

    def ever_detached(self) -> set[int | None]:
        """Such a lead is matched anew, so its earlier answers no longer tell what may follow."""
        return {each.lead for each in self.questions() if each.kind == "detach"}

    def released(self) -> dict[int | None, Question]:
        """Such a row stays, but is no longer its object's lead."""
        return {each.lead: each for each in self.questions() if self.word(each) in _RELEASING}

    def say(self, subject: Subject, said: Said, seen_until: int | None = None) -> None:
        """A yes does not count against a no that it has not seen."""
        last = self.last(subject)
        is_unseen = last and last.word == "reject" and seen_until is not None and last.step > seen_until
        if said.word == "accept" and is_unseen:
            return
        self.said[subject].append(said)
        if isinstance(subject, Question) and said.word != "accept":
            self.parted.add(subject.business)
        if isinstance(subject, Question) and (subject.kind, said.word) == ("tombstone", "accept"):
            for change, words in self.said.items():
                if change[:2] == ("create", subject.business) and words and words[-1].how == "undone":
                    words.clear()

    def ask_anew(self, question: Subject) -> None:
        """One side has changed since the answer, so that this is another question. What is written stays."""
        self.said[question].clear()
        for write in self.writes.values():
            write.grounds[:] = [ground for ground in write.grounds if ground[0] != question]

    def take_back(self, subject: Subject) -> Said | None:
        """What a colleague had said before stands again."""
        words, last = self.said[subject], self.last(subject)
        while last and words and words[-1].by == last.by:
            words.pop()
        return last

    def written_on(self, subject: Subject, said: Said) -> list[Write]:
        return [
            write
            for write in self.writes.values()
            if (subject, said.word) in write.grounds
            or (write.change == subject and said.word == "accept" and write.step > said.step)
        ]

    def withdrawn(self, subject: Subject, said: Said) -> list[Breach]:
        """The word no longer stands, so nothing written may rest on it alone."""
        return [
            Breach(
                "taken back", f'"{said.word}" to {subject} was taken back, though {write.change} is written'
            )
            for write in self.written_on(subject, said)
            if self.word(subject) != said.word
            and (isinstance(subject, Change) or not self._standing(write.grounds))
        ]

    def write(self, action_id: int, change: Change, step: int) -> list[Breach]:
        detached = self.ever_detached()
        questions = [each for each in self.questions() if each.kind == "detach" or each.lead not in detached]
        grounds = [(each, word) for each in questions if (word := each.needed_for(change))]
        breaches = [*self._unapproved(change), *self._rejected(change)]
        if grounds and not self._standing(grounds):
            question, word = grounds[-1]
            text = f'Wrote {change}, though "{word}" to {question} was withdrawn or never said'
            breaches.append(Breach("grounds", text))
        self.writes[action_id] = Write(change, step, self._standing(grounds))
        if change.undoes and (undone := self.writes.pop(change.undoes, None)):
            self.say(undone.change, Said("reject", "undo", step, "undone"))
        return breaches

    def rejections(self, business: int) -> list[tuple[Change, Said]]:
        return [
            (change, said)
            for change in self.said
            if isinstance(change, Change) and change.business == business and not change.undoes
            if (said := self.last(change)) and said.word == "reject" and said.how != "undone"
        ]

    def _standing(self, grounds: list[tuple[Question, str]]) -> list[tuple[Question, str]]:
        return [(question, word) for question, word in grounds if self.word(question) == word]

    def _unapproved(self, change: Change) -> Iterator[Breach]:
        is_covered = not change.undoes and change.kind.replace("closure", "refresh") in self.standing.values()
        if (self.word(change) or ("accept" if is_covered else None)) != "accept":
            yield Breach("approved", f"Wrote {change} after {self.said.get(change) or 'no decision'}")

    def _rejected(self, change: Change) -> Iterator[Breach]:
        approval = self.last(change)
        how = approval.how if approval else "standing approval"
        for rejected, said in self.rejections(change.business):
            is_other_business = change.business in self.parted and change.lead != rejected.lead
            is_overruled = approval and how == "named" and approval.step > said.step
            if change.undoes or rejected == change or is_other_business or is_overruled:
                continue
            if change.repeats(rejected) or how in ("sample", "standing approval"):
                yield Breach("rejections", f"Wrote {change} by {how}, though {said.by} rejected {rejected}")
