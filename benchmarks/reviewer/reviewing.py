"""A reviewer who is never wrong, and who uses samples as the page offers them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from statistics import fmean

from osmleads.sampling import groups, offers, samples, splitting
from osmleads.sampling.groups import Group
from osmleads_core.sidecar.connection import Connection, Row, scalar

BY = "a simulated reviewer"
SPLITS: tuple[splitting.Facet, ...] = ("score", "reasons")


def decisions_by_hand(questions: Collection[Row]) -> int:
    """The likeliest first. Accepting a pair settles its lead's other pairs, and a collision's other rows."""
    leads, objects, decisions = set(), set(), 0
    for row in sorted(questions, key=lambda row: -(row["score"] or 0)):
        if row["proposed_outcome"] and (
            row["lead"] in leads or (row["kind"] == "collision" and row["osm_id"] in objects)
        ):
            continue
        decisions += 1
        if row["is_same"] and row["proposed_outcome"]:
            leads.add(row["lead"])
            objects.add(row["osm_id"])
    return decisions


@dataclass
class Reviewer:
    connection: Connection
    questions: Mapping[int, Row]
    tolerance: float
    answers: int = 0
    decided_groups: list[Row] = field(default_factory=list)

    def review(self) -> Row:
        for waiting in groups.open_groups(self.connection):
            self._review(waiting.group, SPLITS)
        left = scalar(self.connection, "select array(select id from ledger.open_row)")
        totals = {
            name: sum(group[name] for group in self.decided_groups) for name in ("rest", "errors", "bound")
        }
        by_hand = decisions_by_hand([self.questions[number] for number in left])
        return {
            "decisions": self.answers + len(self.decided_groups) + by_hand,
            "decided_on_samples": totals["rest"],
            "errors": totals["errors"],
            "errors_bounded_at": totals["bound"],
            "samples": len(self.decided_groups),
            "bounds_exceeded": sum(group["errors"] > group["bound"] for group in self.decided_groups),
        }

    def _review(self, group: Group, splits: tuple[splitting.Facet, ...]) -> None:
        if self._decide_on_sample(group) or not splits:
            return
        if splits[0] not in splitting.facets(self.connection, group):
            self._review(group, splits[1:])
            return
        for part in splitting.parts(self.connection, group, splits[0]):
            if offers.answers_if_worthwhile(part.rows, self.tolerance):
                self._review(part.group, splits[1:])

    def _decide_on_sample(self, group: Group) -> bool:
        """What to expect of the group is judged by the scores on the list's first page."""
        listed = [self.questions[number] for number in groups.row_ids(self.connection, group)]
        accept = bool(listed) and fmean(row["score"] or 1 for row in listed) >= 0.5
        if accept not in [offer.accept for offer in offers.of_group(self.connection, group, self.tolerance)]:
            return False
        sample = samples.draw(self.connection, BY, group, accept=accept, tolerance=self.tolerance)
        while sample.state == "sampling" and sample.shown_id:
            is_same = self.questions[sample.shown_id]["is_same"]
            sample = samples.answer(self.connection, BY, sample.id, sample.shown_id, accept=is_same)
            self.answers += 1
        if sample.state == "failing":
            samples.give_up(self.connection, BY, sample.id)
        if sample.state != "offered":
            return False
        sample = samples.decide_rest(self.connection, BY, sample.id)
        covered = "select array(select candidate_id from ledger.sampled_decision where sample_id = %s)"
        rest = scalar(self.connection, covered, [sample.id])
        errors = sum(self.questions[number]["is_same"] != accept for number in rest)
        self.decided_groups.append({"rest": len(rest), "errors": errors, "bound": sample.most_wrong_in_rest})
        return True
