"""The stored counts follow every change at once: they equal the lists, and what the ledger says row by row."""

import os
import random
from collections import Counter
from contextlib import suppress

import pytest

from osmleads.planning import answering, approving, withdrawing
from osmleads.sampling.groups import Group, counted_size, open_groups, row_ids
from osmleads.serve import home, rows
from osmleads.standing.approvals import revoke_approval
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.errors import Refused
from osmleads_core.statements import statement
from osmleads_writer.journal import MAX_PLAN_AGE
from tests.support.open_rows import ask, ask_about, propose

REGIONS = ("town", "port", "hill")
STATES = """
    select plan_id, region_id, state.kind, decision, outcome, superseded_by_plan_id is null as is_current
    from ledger.action_state as state join ledger.plan on plan.id = plan_id
"""
RETIRED = "select array(select region_id from ledger.retired_region)"


class Month:
    """Each method is something that happens to a ledger. Rows that bear on each other lie in different chunks."""

    def __init__(self, connection, workspace, seed):
        self.connection, self.workspace, self.random = connection, workspace, random.Random(seed)
        self.new_leads = iter(range(100, 10_000))

    def ids(self, query, most=2):
        found = sorted(scalar(self.connection, f"select array({query})"))
        return self.random.sample(found, min(most, len(found)))

    def skip_ids(self):
        for sequence in ("ledger.action_id_seq", "ledger.adoption_candidate_id_seq"):
            self.connection.execute("select setval(%(s)s, nextval(%(s)s) + 254)", {"s": sequence})

    def plan(self, kind=None, region=None, numbers=None, **options):
        self.skip_ids()
        kind = kind or self.random.choice(("create", "refresh", "refresh", "delete"))
        region, numbers = region or self.random.choice(REGIONS), numbers or self.random.sample(range(1, 7), 4)
        return propose(self.connection, self.workspace, kind, numbers, region, **options)

    def plan_suspiciously(self):
        self.plan("refresh", evidence={"suspicion": "junk"})

    def ask(self):
        lead = next(self.new_leads)
        for number in range(3):
            self.skip_ids()
            shape = self.random.choice((
                {"lead": lead + 10_000 * number, "osm_id": lead, "kind": "collision", "collision": {"rival_leads": 2}},
                {"lead": lead, "osm_id": lead + 10_000 * number, "kind": "collision"},
                {"lead": lead + 10_000 * number, "osm_id": lead + 10_000 * number},
            ))  # fmt: skip
            more = {"region": self.random.choice(REGIONS), "is_suggested": self.random.random() < 0.3}
            ask(self.connection, [shape | more])

    def for_some(self, query, change):
        for number in self.ids(query):
            self.connection.execute(change, {"id": number, "region": self.random.choice(REGIONS)})

    def list_elsewhere(self):
        self.for_some(
            "select id from ledger.stored_candidate",
            "insert into ledger.listed_candidate values (%(region)s, %(id)s) on conflict do nothing",
        )

    def unlist(self):
        self.for_some(
            "select candidate_id from ledger.listed_candidate",
            "delete from ledger.listed_candidate where candidate_id = %(id)s and region_id <> %(region)s",
        )

    def make_findings(self):
        self.for_some(
            "select id from ledger.stored_candidate where review_outcome is null",
            "update ledger.stored_candidate set is_question = not is_question where id = %(id)s",
        )

    def answer(self):
        for number in self.ids("select id from ledger.open_row where plan_id is null"):
            answering.answer(self.connection, "Ann", {number: self.random.choice(("accept", "reject"))})

    def take_back_answer(self):
        listed = "select id from ledger.stored_candidate join ledger.listed_candidate on id = candidate_id"
        for number in self.ids(f"{listed} where review_outcome is not null", 1):
            answering.take_back(self.connection, "Ann", [number])

    def decide(self):
        current = "select id from ledger.action where ledger.successor(plan_id) is null"
        for number in self.ids(current, 3):
            choice = approving.Choice(number, self.random.random() < 0.6)
            approving.decide_in_their_plans(self.connection, "Ann", [choice])

    def take_back_decision(self):
        decided = "select decision_id from ledger.action_state where decision is not null"
        withdrawing.withdraw_decisions(self.connection, "Ann", self.ids(decided))

    def write(self):
        event = self.random.choice(("intent", "applied", "applied", "skipped", "failed"))
        self.for_some(
            "select action_id from ledger.action_state where decision = 'approved' "
            "and ledger.successor(plan_id) is null "
            "and coalesce(outcome, '') not in ('applied', 'skipped', 'outdated')",
            f"insert into ledger.write_journal (action_id, event) values (%(id)s, '{event}')",
        )

    def outdate(self):
        self.for_some(
            "select id from ledger.action where ledger.successor(plan_id) is null",
            "insert into ledger.outdated_action values (%(id)s, 'answer_withdrawn', 'Ann') on conflict do nothing",
        )

    def approve_in_advance(self):
        self.for_some(
            "select id from ledger.open_row where kind in ('create', 'refresh')",
            """
            with standing as (
                insert into ledger.standing_approval (create_patterns, refresh_patterns, cap, valid_until, given_by)
                values ('{}', '{}', 9, current_date + 1, 'Ann') returning id
            )
            insert into ledger.action_decision (action_id, decision, decided_by, action_hash, standing_approval_id)
            select %(id)s, 'approved', 'Ann', '', id from standing
            """,
        )

    def revoke(self):
        for number in self.ids("select id from ledger.standing_approval_in_force", 1):
            revoke_approval(self.connection, number, "Ann")

    def let_days_pass(self):
        """No trigger fires, as none does at midnight."""
        self.connection.execute(
            "set session_replication_role = replica; "
            "update ledger.standing_approval set valid_until = current_date - 1; reset session_replication_role"
        )

    def retire_or_bring_back(self):
        region = self.random.choice(REGIONS[1:])
        self.connection.execute(
            "insert into ledger.region_decision (region_id, decision, decided_by, reason) values (%s, %s, 'Ann', '')",
            [region, "reinstated" if region in scalar(self.connection, RETIRED) else "retired"],
        )

    def steps(self):
        steps = 2 * [self.plan, self.ask, self.answer, self.decide, self.write, self.approve_in_advance] + [
            *(
                self.plan_suspiciously,
                self.list_elsewhere,
                self.unlist,
                self.make_findings,
                self.take_back_answer,
            ),
            *(self.take_back_decision, self.outdate, self.revoke, self.let_days_pass),
            *(self.retire_or_bring_back, self.retire_or_bring_back),
        ]
        return [self.plan, self.plan, self.ask, *self.random.sample(2 * steps, 2 * len(steps))]


def paged(ledger, group):
    ids = []
    while page := row_ids(ledger, group, after=max(ids, default=0), limit=5):
        ids += page
    return ids


def waiting_by_the_rows(ledger, region):
    """The ids of each group, worked out from the open rows and their questions."""
    found = ledger.execute(
        """
        select waiting.*, coalesce(ledger.question_key(
            stored.kind, stored.id::text, noco_record_id, candidate_osm_type, candidate_osm_id, collision_details_json
        ), waiting.id::text) as question
        from ledger.open_row as waiting left join ledger.stored_candidate as stored using (id, kind)
        where region_id = coalesce(%s, region_id)
        order by waiting.is_suggested desc, id
        """,
        [region],
    )
    groups = {}
    for row in found:
        group = Group(row["kind"], None, region, is_finding=row["is_finding"], purpose=row["purpose"])
        groups.setdefault(group, {}).setdefault(row["question"], row)
    return {group: list(questions.values()) for group, questions in groups.items()}


def check_groups(ledger, region):
    expected = waiting_by_the_rows(ledger, region)
    assert {
        each.group: (each.rows, each.suggested, each.can_be_sampled) for each in open_groups(ledger, region)
    } == {
        group: (len(own), sum(row["is_suggested"] for row in own), any(row["can_be_sampled"] for row in own))
        for group, own in expected.items()
    }
    return expected


def check_progress(ledger):
    states, retired = ledger.execute(STATES).fetchall(), scalar(ledger, RETIRED)
    approved = [row for row in states if row["decision"] == "approved" and row["outcome"] != "outdated"]
    in_use = [row for row in states if row["region_id"] not in retired]
    shown = ledger.execute(
        statement(home.__file__, "regions"),
        {"regions": [], "rules_hash": "", "max_plan_age": MAX_PLAN_AGE, "max_data_age": 1},
    ).fetchall()
    answers = ledger.execute(
        "select region_id from ledger.listed_candidate join ledger.stored_candidate on id = candidate_id "
        "where review_outcome is not null"
    )
    answered = Counter(row["region_id"] for row in answers)

    for region in shown:
        own = [row for row in in_use if row["region_id"] == region["region"]]
        assert (region["applied"] or 0) == sum(row["outcome"] == "applied" for row in own)
        assert region["answers"] == answered[region["region"]]
        for plan in region["plans"]:
            of_plan = [row for row in own if row["plan_id"] == plan["id"]]
            assert plan["outdated"] == sum(
                row["outcome"] == "outdated" and row["decision"] != "rejected" for row in of_plan
            )
            # What is on its way may have lost its approval since.
            unsent = sum(row in approved and row["outcome"] in (None, "failed") for row in of_plan)
            assert unsent <= plan["to_apply"] <= unsent + sum(row["outcome"] == "intent" for row in of_plan)
    assert rows.accepted_deletes(ledger, [row["plan_id"] for row in states]) == Counter(
        row["plan_id"] for row in approved if row["kind"] == "delete"
    )


def check_and_store(ledger, region=None):
    """A change that marked too little leaves a stored count that is wrong."""
    check_groups(ledger, region)
    check_progress(ledger)
    ledger.execute("select ledger.store_counts()")


@pytest.mark.parametrize("seed", range(int(os.environ.get("OSMLEADS_TEST_COUNT_SEEDS", 1))))
def test_counts_equal_lists_whatever_happens(ledger, story_town, seed):
    month = Month(ledger, story_town.workspace, seed)
    for step in month.steps():
        with suppress(Refused), ledger.transaction():
            step()
        check_and_store(ledger, month.random.choice((None, None, *REGIONS)))

    for region in (None, "town"):
        for group, own in check_groups(ledger, region).items():
            assert paged(ledger, group) == sorted(row["id"] for row in own)
            assert counted_size(ledger, group).rows == len(own)


def test_what_a_standing_approval_left_unwritten_waits_again_when_it_expires(ledger, story_town):
    month = Month(ledger, story_town.workspace, 0)
    month.plan("create", "town", [1, 2])
    month.approve_in_advance()
    check_and_store(ledger)
    ledger.execute(
        "insert into ledger.write_journal (action_id, event) select min(id), 'applied' from ledger.action"
    )
    check_and_store(ledger)
    assert open_groups(ledger) == []

    month.let_days_pass()

    assert [each.rows for each in open_groups(ledger)] == [1]
    check_progress(ledger)


def test_a_suspicion_reaches_the_counts_of_another_region_and_ends_with_its_own(ledger, story_town):
    month = Month(ledger, story_town.workspace, 0)
    approving.approve(ledger, month.plan("refresh", "town", [1, 2]), "Ann", kinds=["refresh"])
    check_and_store(ledger)

    month.plan("refresh", "port", [1], evidence={"suspicion": "junk"})
    ledger.execute("select ledger.store_counts()")
    ledger.execute("insert into ledger.lapsed_decision select min(id) from ledger.action_decision")
    check_and_store(ledger)
    assert [(each.group.purpose, each.rows) for each in open_groups(ledger, "town")] == [("suspicious", 1)]

    ledger.execute("insert into ledger.region_decision values (default, 'port', 'retired', 'Ann')")
    assert [(each.group.purpose, each.rows) for each in open_groups(ledger, "town")] == [("usual", 1)]


def test_an_undone_create_waits_again_in_any_plan_once_its_tombstone_is_accepted(ledger, story_town):
    month = Month(ledger, story_town.workspace, 0)
    month.plan("create", "town", [1])
    [undone] = row_ids(ledger, Group("create"))
    month.plan("create", "port", [1])
    approving.decide_in_their_plans(ledger, "Ann", [approving.Choice(undone, False)])
    ledger.execute(
        "insert into ledger.write_journal (action_id, event, noco_record_id) values (%s, 'applied', 7)",
        [undone],
    )
    ledger.execute(
        "insert into ledger.osm_lead_tombstone (noco_table_id, previous_noco_record_id, deleted_at, "
        "deleted_by_service_run_id, deletion_reason, prior_osm_identities, normalized_business_identity, "
        "source_payload_hash, safety_evidence_json) values ('t', 7, now(), '', 'undone', '[]', '{}', '', '{}')"
    )
    ledger.execute("select ledger.store_counts()")
    assert open_groups(ledger) == []

    ledger.execute(
        "update ledger.osm_lead_tombstone set superseded_at = clock_timestamp(), superseded_reason = 'accepted'"
    )

    assert [each.rows_by_region for each in open_groups(ledger)] == [{"port": 1}]


def test_a_commit_stores_its_counts_and_never_waits_for_anothers(town):
    def unstored():
        return scalar(second, "select count(*) from ledger.stale_chunk")

    with town.workspace.connect() as first, town.workspace.connect() as second:
        second.execute("set lock_timeout = '5s'")
        ask_about(first, range(1, 1501))
        assert unstored() == 0
        with first.transaction():
            first.execute("delete from ledger.listed_candidate where mod(candidate_id, 3) = 0")
            first.execute("select ledger.store_counts()")
            second.execute("delete from ledger.listed_candidate where mod(candidate_id, 3) = 1")
            assert (open_groups(second)[0].rows, unstored()) == (1000, 6)

        assert (open_groups(second)[0].rows, unstored()) == (500, 0)
