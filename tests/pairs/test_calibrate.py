"""One team's story: where it works, a phone that differs means another business, however alike the rest is."""

import csv
from types import SimpleNamespace

import pytest

from osmleads.scoring.weights import Example, fit

PAIRS = 36


def name_of(number):
    return "".join(
        "bdfgklmnprstvz"[(number * step + step // 2) % 14] + "aeiou"[number * step % 5]
        for step in (1, 3, 7, 9)
    )


def decide(town, candidates, numbers):
    ids = {"--accept": [], "--reject": []}
    for number in numbers:
        ids["--reject" if number % 2 else "--accept"].append(candidates[number]["id"])
    town.must(
        "resolve", "--by", "tester", *(part for flag in ids if ids[flag] for part in (flag, *ids[flag]))
    )


@pytest.fixture(scope="module")
def story(story_town):
    town, seen = story_town, SimpleNamespace()
    seed = town.folder / "seeds" / "score_weights.csv"
    leads = []
    for number in range(PAIRS + 1):
        node = town.objects[
            town.add(f"n{number + 1}", name=name_of(number), phone=f"+377 93 50 62 {number + 10}")
        ]
        phone = f"93 25 71 {number + 10}" if number % 2 or number == PAIRS else None
        pin = f"https://www.google.com/maps/place/x/data=!8m2!3d{node.lat}!4d{node.lon}"
        leads.append(
            town.lead(source="gmaps", country="MC", name=name_of(number), phone=phone, maps_link=pin)
        )
    seen.before = town.month("2026-01-01")
    candidates = town.sql(
        "select id from ledger.adoption_candidate where kind = 'match' order by noco_record_id"
    )
    seen.open_lead, seen.decided_leads = leads[-1], leads[:-1]
    seen.explained = town.run("explain", seen.open_lead).stdout
    town.must("review", seen.before.id, "--out", town.folder / "review")
    seen.sheet = list(csv.DictReader((town.folder / "review" / "candidates.csv").open(encoding="utf-8-sig")))

    decide(town, candidates, range(0, PAIRS, 2))
    seen.one_sided = town.run("calibrate")
    decide(town, candidates, range(1, PAIRS, 2))
    seen.dry = town.run("calibrate", "--dry-run")
    seen.wrote_early = seed.exists()
    seed.parent.mkdir(exist_ok=True)
    seed.write_text("feature,weight,says\nbase,-4,By hand\n")
    seen.result = town.must("calibrate")
    seen.kept = seed.with_name("score_weights.csv.before").read_text()
    seen.after = town.plan()
    return seen


def test_explain_and_the_sheet_show_each_piece_of_evidence_with_its_weight(story):
    (candidate,) = story.before.candidates_for(story.open_lead)
    weight = {entry["feature"]: entry["weight"] for entry in candidate["evidence_json"]["weights"]}[
        "other_phone"
    ]
    (row,) = [row for row in story.sheet if row["noco_record_id"] == str(story.open_lead)]

    assert f"The phones differ ({weight:+.2f})" in row["weights"]
    assert f"The phones differ ({weight:+.2f})" in " ".join(story.explained.split())


def test_too_few_or_one_sided_decisions_are_refused(story):
    assert story.one_sided.exit_code == 3
    assert "18 accepted and 0 rejected" in story.one_sided.stderr


def test_a_dry_run_shows_the_gain_and_writes_nothing(story):
    assert "other_phone" in story.dry.stdout
    assert "Rejected, but scored from 0.8" in story.dry.stdout
    assert not story.wrote_early


def test_the_weights_move_towards_the_decisions_and_the_earlier_seed_is_kept(story):
    figures = story.result["figures"]

    assert figures["fitted"]["log_loss"] < figures["shipped"]["log_loss"]
    assert figures["fitted"]["rejected_from_hold_score"] < figures["shipped"]["rejected_from_hold_score"]
    assert "By hand" in story.kept


def test_the_next_plan_scores_by_the_new_weights(story):
    (before,), (after,) = (plan.candidates_for(story.open_lead) for plan in (story.before, story.after))

    assert after["confidence"] < 0.8 <= before["confidence"]
    assert story.after.kinds_for(f"n{PAIRS + 1}") == ["create"]
    assert story.before.kinds_for(f"n{PAIRS + 1}") == []


def test_new_weights_reopen_no_decision(story):
    rows = [row for lead in story.decided_leads for row in story.after.candidates_for(lead) if row["object"]]

    assert [row["decision"] for row in rows] == ["rejected"] * (PAIRS // 2)


@pytest.mark.quick
def test_a_weight_stays_near_the_prior_until_many_decisions_say_otherwise():
    prior = {"seen": 2.0, "unseen": -1.5}

    def fitted(count):
        return fit([Example(lead, {"seen": 1}, lead % 2 == 0) for lead in range(count)], prior, spread=0.5)

    assert fitted(0) == prior
    assert 1.5 < fitted(4)["seen"] < 2
    assert fitted(4000) == {"seen": pytest.approx(0, abs=0.02), "unseen": -1.5}
