"""What a button says will happen is what the next plan then proposes."""

import pytest

from tests.serve.conftest import Reviewer
from tests.support.deciding import copy_of
from tests.support.served_rows import as_seen


@pytest.fixture(scope="module")
def asked(story_town):
    town = story_town
    for key, name in {"n1": "McCarthy's", "n2": "Snowflake", "n3": "Miramar", "n4": "Gull's Nest"}.items():
        town.scraped_lead(town.add(key, name=name, phone=f"+377 93 25 00 0{key[1]}"))
    town.lead(name="Harbour Grill Monaco", source="gmaps", country="Monaco", phone="+377 93 25 00 05")
    town.add("n5", name="Harbour Grill", phone="+377 93 25 00 05")
    town.snapshot()
    town.load("2026-01-01")
    town.retag("n1", name="Trinity Irish Bar", amenity="pub", phone=None)
    town.retag("n2", name="Petit Four", amenity=None, shop="bakery", phone=None)
    town.add("w3", name="Le Miramar", near="n3", phone="+377 93 25 00 03")
    town.add("w4", name="Gull's Nest", near="n4", phone="+377 93 25 00 04")
    town.remove("n3", "n4")
    town.month("2026-02-01")
    return town


def answer_all(reviewer, answers):
    """Gives each row with the outcome that its button promised."""
    for kind, answer in answers.items():
        listed = reviewer.read("list", kind=kind)
        for row, packed in zip(as_seen(listed), listed["rows"], strict=True):
            [button] = [
                each for each in listed["shared"][packed["values"][1]][3]["answers"] if each["name"] == answer
            ]
            reviewer.decide(row, answer)
            yield row, button["outcome"]


@pytest.mark.parametrize(
    "answers",
    [
        {"reused_id": "accept", "remap": "accept", "match": "accept"},
        {"reused_id": "replaced", "remap": "reject", "match": "reject"},
    ],
    ids=["the same business", "another business"],
)
def test_a_button_promises_a_rename_a_closure_or_a_new_lead_only_if_it_follows(
    asked, postgres, tmp_path, answers
):
    with copy_of(asked, postgres, tmp_path) as town:
        promises = list(answer_all(Reviewer(town, "Ann"), answers))
        plan = town.plan()

        assert len(promises) == 5
        for row, outcome in promises:
            written = [action["values_after"] for action in plan.actions_for(row["lead"])]
            entry = row["object"][0] + row["object"].partition("/")[2]
            assert {
                "rename": "rename it" in outcome,
                "close": "to mark the lead closed" in outcome,
                "create": "become a new lead" in outcome,
            } == {
                "rename": any("name" in values for values in written),
                "close": any(values.get("business_status") == "CLOSED" for values in written),
                "create": "create" in plan.kinds_for(entry),
            }, (row["name"], outcome)
