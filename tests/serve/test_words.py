"""No screen speaks in codes, whatever the models give."""

import itertools

from osmleads.words import wordings
from tests.support.open_rows import ask

KINDS = (
    "match",
    "collision",
    "remap",
    "duplicate",
    "reused_id",
    "ended",
    "handover",
    "tombstone",
    "removed_lead",
)
SHAPES = ({}, {"rival_leads": 2}, {"rival_objects": 2}, {"from_object": "node/3", "mapped_record_id": 0})


def test_every_kind_of_question_with_every_reason_is_told_in_plain_words(desk, sit_down):
    reasons, suggestions = list(wordings("reason")), itertools.cycle(wordings("suggestion"))
    # Node 1 has a lead, and the others have none.
    cases = itertools.product(KINDS, SHAPES, (True, False))
    questions = [
        {
            "lead": number,
            "osm_id": 1 if is_taken and kind != "collision" else number,
            "kind": kind,
            "proposed_outcome": "remapped" if kind in KINDS[:3] or kind == "handover" else None,
            "evidence": {
                "lead": {"name": "Blue Door", "source": "OSM" if number % 4 else "gmaps"},
                "object": {"name": "Red Door"},
                "reasons": reasons,
                "suggested_because": next(suggestions),
            }
            | shape,
        }
        for number, (kind, shape, is_taken) in enumerate(cases, 1000)
    ]
    with desk.town.workspace.connect() as connection:
        ask(connection, questions)
    screen = sit_down(desk.town, "Ann")
    found, read = screen.jargon(), 0

    for address in screen.links(".groups"):
        screen.page.goto(address)
        screen.press(["Home"])
        for _ in range(min(int(screen.text("#left").split()[0]), 10)):
            found += screen.jargon()
            screen.page.keyboard.press("j")
            read += 1

    assert found == []
    assert read > len(questions)
