"""People answer candidates, change their answers and take them back, also after they have acted on them."""

from typing import NamedTuple

from hypothesis import strategies
from hypothesis.stateful import initialize, precondition, rule

from benchmarks.decisions.machine import STANDING_BY, Machine, flags, people, picked, picks, regions
from benchmarks.decisions.model import Breach, Change, Question, Said, Subject
from benchmarks.decisions.office import REGIONS, Item
from benchmarks.decisions.town import business_of


class Thought(NamedTuple):
    by: str
    step: str
    on_page: bool


words = strategies.sampled_from(["accept", "reject", "replaced"])
steps = strategies.sampled_from(["take_back", "take_back", "take_back", "accept", "reject", "replaced"])
# One for each answer of the starting world.
second_thoughts = strategies.lists(
    strategies.builds(Thought, people, steps, flags) | strategies.none(), min_size=9, max_size=9
)


class AnswerRules(Machine):
    def attached(self, items: list[Item]) -> list[Item]:
        detached = self.model.ever_detached()
        return [item for item in items if item.subject.lead not in detached]

    def answered(self) -> list[Item]:
        return [item for item in self.attached(self.office.candidates()) if self.model.last(item.subject)]

    def do(self, item: Item, by: str, step: str, on_page: bool) -> None:
        if step == "take_back":
            self.office.take_back(by, item, on_page)
        else:
            self.office.decide(by, item, _fitting(step, item), on_page)

    @rule(by=people, answers=strategies.lists(strategies.tuples(picks, words, flags), min_size=1, max_size=3))
    def answer(self, by: str, answers: list[tuple[int, str, bool]]) -> None:
        for pick, word, on_page in answers:
            for item in picked(self.attached(self.office.open_candidates()), pick):
                self.do(item, by, word, on_page)

    @initialize(thoughts=second_thoughts)
    def begin_by_thinking_again(self, thoughts: list[Thought | None]) -> None:
        """Hypothesis leaves rules out at random, and soon the starting world's actions are all written."""
        if "take-backs" not in self.without:
            self.act_and_think_again(thoughts=thoughts, first=0, is_written=False, region=REGIONS[0])

    @precondition(lambda history: "take-backs" not in history.without)
    @rule(thoughts=second_thoughts, first=picks, is_written=flags, region=regions)
    def act_and_think_again(
        self, thoughts: list[Thought | None], first: int, is_written: bool, region: str
    ) -> None:
        """Approves what follows from some answers, and withdraws them before or after the write."""
        self.plan_if_due(region)
        answered = self.answered()
        first %= len(answered) or 1
        pairs = zip(answered[first:] + answered[:first], thoughts, strict=False)
        chosen = [(item, thought) for item, thought in pairs if thought]
        for item, thought in chosen:
            self.approve_all_of(thought.by, item.subject.business)
        if is_written:
            self.office.apply()
        for item, thought in chosen:
            word = self.model.word(item.subject)
            self.do(item, *thought)
            if word and word != self.model.word(item.subject):
                self._tally_stranded(item.subject, word)
        self.office.apply()

    def _tally_stranded(self, question: Subject, word: str) -> None:
        for change in {item.subject for item in self.office.waiting()}:
            assert isinstance(question, Question) and isinstance(change, Change)
            if question.needed_for(change) == word and self.model.word(change) == "accept":
                self.tally[f"approved, then its answer withdrawn: {question.kind}, {change.kind}"] += 1

    @precondition(lambda history: "take-backs" not in history.without)
    @rule(by=people, pick=picks, word=words, on_page=flags)
    def overrule_and_take_that_back(self, by: str, pick: int, word: str, on_page: bool) -> None:
        for item in picked(self.answered(), pick):
            if self.office.decide(by, item, _fitting(word, item), on_page=True):
                self.office.take_back(by, item, on_page)

    @precondition(lambda history: "slips" not in history.without)
    @rule(by=people, pick=picks, step=steps, is_action=flags)
    def slip_and_undo(self, by: str, pick: int, step: str, is_action: bool) -> None:
        """The model hears of neither, so it goes on to hold what stood before."""
        office = self.office
        for item in picked(office.waiting() if is_action else self.attached(office.candidates()), pick):
            before, word = office.shown(item).standing, _fitting(step, item)
            # The page sends nothing that would leave the row as it is.
            if not office.press(by, item, word) or office.shown(item).standing == before:
                return
            if not office.press(by, item, "undo"):
                office.report([Breach("undo", f'"{word}" to {item.subject} could not be undone')])
                if word == "take_back":
                    office.note_taken_back(item)
                else:
                    office.note(item, Said(word, by, office.step))
            # What a standing approval covers is worked out anew.
            elif (after := office.shown(item).standing) != before and before != ("approved", STANDING_BY):
                office.report(
                    [Breach("undo", f'Undoing "{word}" to {item.subject} left {after}, not {before}')]
                )
            self.tally["slips"] += 1

    @precondition(lambda history: history.steps % 4 == 3)
    @rule(by=people, pick=picks)
    def detach(self, by: str, pick: int) -> None:
        for lead in picked(list(self.office.leads()), pick):
            if result := self.office.run("resolve", "--by", by, "--detach", lead):
                osm_id = int(result["object"].partition("/")[2])
                question = Question("detach", business_of(osm_id), osm_id, lead)
                self.office.note(Item(0, question), Said("detached", by, self.office.step))

    @precondition(lambda history: "reattach" not in history.without)
    @rule(by=people, pick=picks)
    def reattach(self, by: str, pick: int) -> None:
        for lead, question in picked(list(self.model.released().items()), pick):
            self.approve_all_of(by, question.business)
            if self.office.run("resolve", "--by", by, "--reattach", lead):
                numbers = {item.subject: item.id for item in self.office.candidates()}
                self.office.note_taken_back(Item(numbers.get(question, 0), question))


def _fitting(word: str, item: Item) -> str:
    return "reject" if word == "replaced" and item.subject.kind != "reused_id" else word
