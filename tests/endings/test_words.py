"""What mappers write about closures, in many languages, beside names that only look so."""

import pytest
from psycopg.types.json import Jsonb


def listed(text):
    return [name.strip() for line in text.strip().splitlines() for name in line.split(" | ")]


ENDED = listed("""
    X (geschlossen) | X (dauerhaft geschlossen) | X (fermé définitivement) | X - FERMÉ
    X (chiuso) | CLOSED - X | Closed: X | X [closed] | X (Closed 2021) | X (closed since March)
    X, now closed | X - permanently closed | X permanently closed | ***CLOSED*** X
    X (out of business) | (Closed) X | X (cerrado permanentemente) | X (encerrado)
    X (gesloten) | X (nieczynne) | X (zavřeno) | X (Закрыто) | X — закрыт навсегда | X（閉店）
    【閉業】X | X (폐업) | X（已停业） | X (ปิดถาวร) | X (kalıcı olarak kapalı) | X (tutup permanen)
    X (đã đóng cửa) | X (مغلق نهائيا)
""")
PAUSED = listed("""
    X (temporarily closed) | X - closed for renovation | X (vorübergehend geschlossen)
    X (coming soon) | X (fermé pour travaux) | X (cerrado temporalmente) | X (休業中)
    X (временно закрыт) | X temporarily closed | X (closed until May 2027)
    X (wegen Umbau geschlossen)
""")
UNCLEAR = listed("""
    X (closed?) | X (closed after a fire) | X (permanently closed for renovation)
""")
OPEN = listed("""
    Closed Door Café | The Closed Book | Case Closed | Never Closed | Closed Door - Tapas
    Chiuso per Ferie | La Ferme | Ferme - Auberge du Lac | Gîte (Ferme) | Sabores do Cerrado
    Bar (Puerta Cerrada) | Winter - Café | Shut Up and Eat | Business Hotel (Annex)
    Forever Young | CASE CLOSED | Bar (1921) | Hotel Post (restaurant permanently closed)
""")


def read(town, tags):
    query = (
        "select ops_shared.lifecycle(%(tags)s, '2026-01-01') ->> 'state', ops_shared.business_name(%(tags)s)"
    )
    (row,) = town.sql(query, {"tags": Jsonb({"amenity": "cafe"} | tags)})
    return tuple(row.values())


@pytest.mark.parametrize(("state", "names"), [("ended", ENDED), ("paused", PAUSED), ("unclear", UNCLEAR)])
def test_a_note_in_a_name_is_read_and_left_out(story_town, state, names):
    found = {name: read(story_town, {"name": name.replace("X", "Sol-Mar")}) for name in names}

    assert found == dict.fromkeys(names, (state, "Sol-Mar"))


def test_a_name_that_only_looks_so_stays_whole_and_open(story_town):
    assert [read(story_town, {"name": name}) for name in OPEN] == [(None, name) for name in OPEN]


@pytest.mark.parametrize(
    "tags",
    [{"name": "Closed - Outlet", "brand": "Closed"}, {"name": "Posta (Chiusa)", "addr:city": "Chiusa"}],
)
def test_a_brand_or_a_town_is_no_note(story_town, tags):
    assert read(story_town, tags) == (None, tags["name"])


@pytest.mark.parametrize(
    ("hours", "state"),
    [
        ("Dauerhaft geschlossen", "ended"),
        ('closed "cerrado definitivamente"', "ended"),
        ('"temporarily closed"', "paused"),
        ('off "Umbau"', "paused"),
        ('off "ask next door"', "unclear"),
        ('closed "nur nach Vereinbarung"', None),
        ("closed in winter", None),
        ("Oct-Apr off", None),
        ("Su closed", None),
        ('Tu-Su 12:00-22:00; Jan off "closed for renovation"', None),
    ],
)
def test_opening_hours_are_read_in_words(story_town, hours, state):
    assert read(story_town, {"name": "Sol", "opening_hours": hours})[0] == state
