"""Deciding a group on a sample, and the ways in which a sample could be made to look better than its group."""

from dataclasses import replace

import psycopg
import pytest
from psycopg.types.json import Jsonb

from osmleads.planning import answering, approving, resolving, withdrawing
from osmleads.sampling import samples
from osmleads.sampling.groups import Group, open_groups, row_ids
from osmleads.sampling.progress import checked_ids, covered_ids, progress
from osmleads.sampling.progress import samples as samples_of
from osmleads.sampling.splitting import parts
from osmleads_core.sidecar.connection import scalar
from osmleads_core.sidecar.errors import Refused, WrongCall
from tests.support.open_rows import ask, ask_about
from tests.support.samples import (
    CREATES,
    MATCHES,
    NUMBERS,
    answer,
    answer_until_offered,
    decide,
    draw,
    waiting,
)

# The right answers that show fewer than a fifth of these to be wrong.
ANSWERS = 14
REST = len(NUMBERS) - ANSWERS


def mapped(ledger):
    return scalar(ledger, "select count(*) from ledger.noco_lead_mapping where active")


@pytest.mark.parametrize("accept", [True, False])
def test_the_rest_of_a_clean_group_is_decided_and_keeps_its_sample(ledger, accept):
    ask_about(ledger, NUMBERS)
    drawn = draw(ledger, accept=accept)

    sample = decide(ledger, drawn)

    assert (sample.state, sample.answers, sample.rest) == ("decided", drawn.answers_needed, REST)
    assert sample.bound < 0.2
    assert (waiting(ledger), mapped(ledger)) == (0, 400 if accept else 0)
    assert scalar(ledger, "select count(*) from ledger.sampled_decision") == sample.rest


def test_the_rest_is_refused_one_answer_early(ledger):
    ask_about(ledger, NUMBERS)
    sample = draw(ledger)
    while sample.answers_needed > 1:
        sample = answer(ledger, sample)

    with pytest.raises(Refused, match="1 more right answer"):
        samples.decide_rest(ledger, "Ann", sample.id)
    assert mapped(ledger) == sample.answers


def test_one_wrong_answer_is_forgiven_after_more_right_ones(ledger):
    ask_about(ledger, NUMBERS)

    sample = decide(ledger, answer(ledger, draw(ledger), right=False))

    assert (sample.wrong, mapped(ledger)) == (1, 399)
    assert ANSWERS < sample.answers < 60


def test_drawing_again_resumes_the_sample_with_its_tolerance_and_way(ledger):
    ask_about(ledger, NUMBERS)
    sample = answer(ledger, draw(ledger), right=False)

    assert samples.draw(ledger, "Ben", MATCHES, accept=True, tolerance=0.3) == sample
    with pytest.raises(Refused, match="drawn to accept"):
        draw(ledger, accept=False)
    with pytest.raises(Refused, match="is in an open sample"):
        draw(ledger, Group("match"))


def test_rows_that_had_a_sample_must_prove_more_however_they_are_regrouped(ledger):
    ask(ledger, ({"lead": n, "osm_id": n, "score": 0.99 + n % 8 / 1000} for n in range(1, 801)))
    first = samples.give_up(ledger, "Ann", draw(ledger).id)

    with pytest.raises(Refused, match="narrow their list down"):
        draw(ledger)
    quarters = parts(ledger, MATCHES, "score")
    part = samples.give_up(ledger, "Ann", draw(ledger, quarters[0].group).id)
    for quarter in quarters[1:]:
        samples.give_up(ledger, "Ann", draw(ledger, quarter.group).id)
    merged = draw(ledger, Group("match"))

    assert [(each.group.min_score, each.rows) for each in quarters[:2]] == [(0.996, 200), (0.994, 200)]
    assert (first.attempt, part.attempt, part.size, merged.attempt) == (1, 2, 200, 3)
    assert merged.answers_needed > 3 * first.answers_needed


def test_a_group_finds_the_samples_of_its_parts_when_nothing_waits(ledger):
    ask_about(ledger, range(1, 41), score=0.991)
    ask_about(ledger, range(101, 141), region="port")
    likely = Group("match", purpose="likely")
    low = decide(ledger, draw(ledger, replace(likely, min_score=0.991, max_score=0.991)))
    port = decide(ledger, draw(ledger, replace(likely, region="port")))

    assert (waiting(ledger), samples_of(ledger, likely)) == (0, [port, low])
    assert samples_of(ledger, replace(likely, region="town")) == [low]
    assert samples_of(ledger, replace(likely, min_score=0.995, max_score=1)) == [port]
    assert samples_of(ledger, Group("match", purpose="unlikely")) == samples_of(ledger, CREATES) == []


def test_a_samples_rows_are_listed_under_their_numbers_in_the_newest_plan(ledger, plan):
    plan("create", range(1, 41))
    sample = decide(ledger, draw(ledger, CREATES))
    newer = plan("create", range(1, 41))

    checked = checked_ids(ledger, sample)
    covered = [number for start in (0, 20) for number in covered_ids(ledger, sample, start=start, limit=20)]

    assert len(checked) == sample.answers
    query = "select array(select id from ledger.action where plan_id = %s order by id)"
    assert sorted(checked + covered) == scalar(ledger, query, [newer])


def test_a_sample_that_was_stored_without_a_purpose_is_found_resumed_and_counted(ledger, plan, monkeypatch):
    plan("create", NUMBERS)
    usual = replace(CREATES, purpose="usual")
    stored = dict.fromkeys(("region", "reasons", "min_score", "max_score"))
    with monkeypatch.context() as patched:
        released = Jsonb(stored | {"pattern": CREATES.pattern, "is_finding": False})
        patched.setattr(samples, "as_stored", lambda _: released)
        old = draw(ledger, CREATES)

    assert samples_of(ledger, Group("create", purpose="usual")) == [old] == [draw(ledger, usual)]
    samples.give_up(ledger, "Ann", old.id)
    with pytest.raises(Refused, match=f"had sample {old.id}"):
        draw(ledger, usual)
    assert draw(ledger, Group("create", purpose="usual")).attempt == 2


def test_a_new_score_does_not_make_a_question_new(ledger):
    ask_about(ledger, NUMBERS)
    samples.give_up(ledger, "Ann", draw(ledger).id)
    ledger.execute("delete from ledger.listed_candidate")
    ask_about(ledger, NUMBERS, score=0.96)

    assert draw(ledger, Group("match", "match from 0.95, suggested")).attempt == 2


def test_a_skipped_row_counts_as_wrong_and_stays_open(ledger):
    ask_about(ledger, NUMBERS)
    drawn = draw(ledger)

    sample = decide(ledger, samples.move_on(ledger, "Ann", drawn.id, drawn.shown_id))

    assert (sample.wrong, row_ids(ledger, MATCHES)) == (1, [drawn.shown_id])


def test_a_row_that_lapses_once_it_was_shown_counts_as_wrong(ledger):
    ask_about(ledger, NUMBERS)
    drawn = draw(ledger)
    ledger.execute("delete from ledger.listed_candidate where candidate_id = %s", [drawn.shown_id])

    assert samples.move_on(ledger, "Ann", drawn.id, drawn.shown_id).wrong == 1


@pytest.mark.parametrize("right", [True, False])
def test_an_answer_that_is_taken_back_counts_as_wrong(ledger, right):
    ask_about(ledger, NUMBERS)
    drawn = draw(ledger, accept=not right)
    answer(ledger, drawn, right=right)

    answering.take_back(ledger, "Ann", [drawn.shown_id])

    assert progress(ledger, drawn.id).wrong == 1


def take_back_and_accept(ledger, group, row_id):
    if group.is_of_actions:
        take_back(ledger, row_id)
        approving.decide_in_their_plans(ledger, "Ann", [approving.Choice(row_id, True)])
    else:
        answering.take_back(ledger, "Ann", [row_id])
        answering.answer(ledger, "Ann", {row_id: "accept"})


def take_back(ledger, action_id):
    decision = scalar(ledger, "select decision_id from ledger.action_state where action_id = %s", [action_id])
    assert withdrawing.withdraw_decisions(ledger, "Ann", [decision]) == {decision}


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("group", [MATCHES, CREATES])
def test_a_row_that_is_accepted_again_is_right_unless_it_was_ever_found_wrong(ledger, plan, group, right):
    plan("create", NUMBERS) if group.is_of_actions else ask_about(ledger, NUMBERS)
    drawn = draw(ledger, group)
    answered = answer(ledger, drawn, right=right)

    take_back_and_accept(ledger, group, drawn.shown_id)

    assert progress(ledger, drawn.id) == answered
    assert answered.answers_needed == (ANSWERS - 1 if right else drawn.answers_needed_if_wrong)


def test_the_rest_takes_in_a_row_that_was_once_taken_back(ledger, plan):
    plan_id = plan("create", NUMBERS)
    for action_id in row_ids(ledger, CREATES, limit=50):
        approving.approve(ledger, plan_id, "Ann", ids=[action_id])
        take_back(ledger, action_id)

    assert (decide(ledger, draw(ledger, CREATES)).rest, waiting(ledger)) == (REST, 0)


@pytest.mark.parametrize("group", [MATCHES, CREATES])
def test_a_row_of_the_rest_that_was_overruled_and_stands_again_is_taken_back_with_it(ledger, plan, group):
    plan("create", NUMBERS) if group.is_of_actions else ask_about(ledger, NUMBERS)
    sample = decide(ledger, draw(ledger, group))
    row_id = scalar(
        ledger,
        "select min(coalesce(candidate_id, action_id)) from ledger.sampled_decision "
        "left join ledger.action_decision on id = action_decision_id",
    )
    if group.is_of_actions:
        approving.decide_in_their_plans(ledger, "Ben", [approving.Choice(row_id, False)])
        take_back(ledger, row_id)
    else:
        answering.answer(ledger, "Ben", {row_id: "reject"}, may_overrule=True)
        answering.take_back(ledger, "Ben", [row_id])

    assert (waiting(ledger), samples.take_back(ledger, "Ann", sample.id)["left"], waiting(ledger)) == (
        0,
        0,
        REST,
    )


def test_a_rest_that_is_written_is_not_taken_back(ledger, plan):
    plan_id = plan("create", NUMBERS)
    sample = decide(ledger, draw(ledger, CREATES))
    ledger.execute(
        "insert into ledger.write_journal (action_id, event) select id, 'applied' from ledger.action"
    )

    with pytest.raises(Refused, match=f"osmleads undo {plan_id}"):
        samples.take_back(ledger, "Ann", sample.id)
    assert progress(ledger, sample.id).state == "decided"


def test_a_shown_candidate_that_a_new_plan_scores_anew_carries_on(ledger):
    ask_about(ledger, NUMBERS)
    drawn = draw(ledger)
    lead = scalar(
        ledger, "select noco_record_id from ledger.stored_candidate where id = %s", [drawn.shown_id]
    )
    ledger.execute("delete from ledger.listed_candidate where candidate_id = %s", [drawn.shown_id])
    [renumbered] = ask_about(ledger, [lead], score=0.996)

    assert progress(ledger, drawn.id).shown_id == renumbered
    assert answer(ledger, drawn).wrong == 0


def test_an_approval_that_is_overturned_ends_the_offer(ledger, plan):
    plan_id = plan("create", NUMBERS)
    drawn = draw(ledger, CREATES)
    answer_until_offered(ledger, drawn)

    approving.approve(ledger, plan_id, "Ben", ids=[drawn.shown_id], reject=True)

    assert progress(ledger, drawn.id).state == "sampling"


def test_only_the_shown_row_counts_and_only_once(ledger):
    ids = ask_about(ledger, NUMBERS)
    drawn = draw(ledger)
    sample = answer(ledger, drawn)
    others = [number for number in ids if number not in (drawn.shown_id, sample.shown_id)]

    for row_id in (drawn.shown_id, others[0]):
        with pytest.raises(Refused, match="answered before you"):
            samples.answer(ledger, "Ben", drawn.id, row_id, accept=True)
    resolving.resolve(ledger, "Ben", dict.fromkeys(others[:100], True))
    assert progress(ledger, drawn.id) == sample


def test_rows_that_came_later_or_were_decided_elsewhere_are_not_covered(ledger):
    ids = ask_about(ledger, NUMBERS)
    drawn = draw(ledger)
    late = ask_about(ledger, range(500, 510))
    resolving.resolve(ledger, "Ben", {max(set(ids) - {drawn.shown_id}): False})

    decide(ledger, answer(ledger, answer_until_offered(ledger, drawn)))

    assert (row_ids(ledger, MATCHES), mapped(ledger)) == (late, 399)


def test_a_group_that_shrank_needs_its_bound_anew(ledger):
    ids = ask_about(ledger, NUMBERS)
    sample = answer_until_offered(ledger, draw(ledger))
    lapsed = [number for number in ids[:200] if number != sample.shown_id]
    ledger.execute("delete from ledger.listed_candidate where candidate_id = any(%s)", [lapsed])

    with pytest.raises(Refused, match="Nothing was decided"):
        samples.decide_rest(ledger, "Ann", sample.id)
    recounted = progress(ledger, sample.id)

    assert recounted.state == "sampling"
    assert recounted.bound == pytest.approx(sample.bound * 400 / recounted.members)
    assert decide(ledger, recounted).bound < 0.2


def test_rivals_are_left_out_of_a_group_that_is_to_be_accepted(ledger):
    ask_about(ledger, NUMBERS)
    ask(ledger, [{"lead": 1, "osm_id": 999}])

    assert (decide(ledger, draw(ledger)).size, waiting(ledger)) == (399, 2)


def test_a_sample_goes_on_in_a_new_plan_and_covers_each_region(ledger, plan):
    plan("refresh", NUMBERS)
    sample = answer(ledger, draw(ledger, Group("refresh", "phone changed")))
    plan("refresh", range(1, 404))
    plan("refresh", range(1, 51), region="port")

    decided = decide(ledger, sample)

    assert (decided.wrong, decided.members) == (0, 400)
    assert open_groups(ledger)[0].rows_by_region == {"town": 3}


@pytest.mark.parametrize("accept", [True, False])
@pytest.mark.parametrize("group", [MATCHES, CREATES])
def test_the_rest_waits_again_once_it_is_taken_back(ledger, plan, group, accept):
    plan("create", NUMBERS) if group.is_of_actions else ask_about(ledger, NUMBERS)
    sample = decide(ledger, draw(ledger, group, accept))

    result = samples.take_back(ledger, "Ben", sample.id)

    assert (result["taken_back"], result["left"], waiting(ledger)) == (REST, 0, REST)
    assert mapped(ledger) == (ANSWERS if accept and group == MATCHES else 0)
    assert scalar(ledger, "select count(*) from ledger.action_state where decision is not null") in (
        0,
        ANSWERS,
    )
    with pytest.raises(Refused, match="was taken back"):
        samples.take_back(ledger, "Ben", sample.id)
    with pytest.raises(Refused, match="was taken back"):
        draw(ledger, group, accept)


def test_taking_back_reaches_later_plans_and_leaves_what_was_sent_or_decided_since(ledger, plan):
    plan("create", NUMBERS)
    sample = decide(ledger, draw(ledger, CREATES))
    newer = plan("create", NUMBERS)
    carried = """
        select array(
            select action_id from ledger.action_decision
            where carried_from_decision_id in (select action_decision_id from ledger.sampled_decision)
        )
    """
    sent, rejected, *_ = scalar(ledger, carried)
    ledger.execute("insert into ledger.write_journal (action_id, event) values (%s, 'intent')", [sent])
    approving.approve(ledger, newer, "Ben", ids=[rejected], reject=True)

    assert samples.take_back(ledger, "Ann", sample.id)["left"] == 2
    states = "select decision, count(*) from ledger.action_state where plan_id = %s group by 1"
    assert {row["decision"]: row["count"] for row in ledger.execute(states, [newer])} == {
        "approved": ANSWERS + 1,
        "rejected": 1,
        None: REST - 2,
    }


def test_a_bad_group_is_failing_and_a_small_one_runs_out(ledger):
    ask_about(ledger, range(1, 5))
    sample, states = draw(ledger), []
    while sample.is_open:
        sample = answer(ledger, sample, right=False)
        states.append(sample.state)

    assert states == ["sampling", "sampling", "failing", "exhausted"]
    assert (sample.bound, sample.shown_id) == (1, None)


def test_no_sample_covers_a_delete(ledger, plan):
    approving.approve(ledger, plan("delete", [1]), "Ann", kinds=["delete"])
    plan("create", NUMBERS, region="port")
    sample = draw(ledger, CREATES)

    with pytest.raises(Refused, match="never decided on a sample"):
        draw(ledger, Group("delete"))
    for statement in (
        f"insert into ledger.sampled_decision select {sample.id}, null, id from ledger.action_decision",
        "insert into ledger.sample select 0, 'delete', '{}', 'accepted', 0.1, 1, '', 1, 'Ann', now()",
    ):
        with pytest.raises(psycopg.errors.IntegrityError), ledger.transaction():
            ledger.execute(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "update ledger.sample set tolerance = 0.5",
        "update ledger.sample_member set position = -position",
        "update ledger.sample_showing set is_right = true",
        "delete from ledger.sample_showing",
    ],
)
def test_a_sample_is_history(ledger, statement):
    ask_about(ledger, NUMBERS)
    answer(ledger, draw(ledger), right=False)

    with pytest.raises(psycopg.errors.IntegrityError, match="is history"), ledger.transaction():
        ledger.execute(statement)


def test_a_wrong_call_names_its_cause(ledger):
    with pytest.raises(WrongCall, match="no sample"):
        progress(ledger, 10**30)
    with pytest.raises(WrongCall, match="NUL"):
        replace(MATCHES, pattern="\0")
    with pytest.raises(WrongCall, match="down by pattern or region"):
        parts(ledger, CREATES, "score")
