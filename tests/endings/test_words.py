"""What mappers write about closures, in many languages, beside names that only look so."""

import pytest
from psycopg.types.json import Jsonb


def listed(text):
    return [name.strip() for line in text.strip().splitlines() for name in line.split(" | ")]


ENDED = listed("""
    X (geschlossen) | X (dauerhaft geschlossen) | X (fermé définitivement) | X - FERMÉ
    X (chiuso) | CLOSED - X | Closed: X | X [closed] | X (Closed 2021) | X (closed since 03/2021)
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
    X (restaurant permanently closed) | X (ex Luna, closed 2019) | X - closed in March 2020 | X (moved)
    X (closed down for winter) | X (chiuso dal 1 al 15 agosto) | X (closed 2025-2027) | X geschlossen
    X CLOSED | SHUT X | X 폐업 | Cerrado - X | X, Chiusa
""")
OPEN = listed("""
    Closed Door Café | The Closed Book | Case Closed | Never Closed | Closed Door - Tapas
    Chiuso per Ferie | La Ferme | Ferme - Auberge du Lac | Gîte (Ferme) | Sabores do Cerrado
    Bar (Puerta Cerrada) | Winter - Café | Shut Up and Eat | Business Hotel (Annex)
    Forever Young | CASE CLOSED | Bar (1921) | Tacos (Cerrada de Hidalgo) | Escape (Abandoned Asylum)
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
        ("dal martedì alla domenica, lunedì chiuso", None),
        ("Mo-Fr 9 bis 18 Uhr, Sonntag geschlossen", None),
        ("9-18, closed 13-14", None),
        ("10時 - 閉店", None),
        ("closed; PH off", "ended"),
        ('Tu-Su 12:00-22:00; Jan off "closed for renovation"', None),
    ],
)
def test_opening_hours_are_read_in_words(story_town, hours, state):
    assert read(story_town, {"name": "Sol", "opening_hours": hours})[0] == state


@pytest.mark.parametrize(
    ("tags", "state"),
    [
        ({"end_date": "31.12.2021"}, "ended"),
        ({"end_date": "unknown"}, None),
        ({"end_date": "2025-10-31", "seasonal": "summer"}, "unclear"),
        ({"disused:amenity": "cafe", "disused:name": "Sol"}, "ended"),
        ({"disused:amenity": "cafe", "disused:name": "Luna"}, None),
        ({"disused": "yes", "start_date": "2024"}, "unclear"),
        (
            {"amenity": "", "disused:amenity": "cafe", "opening_date": "2012", "note": "a café until 2025"},
            "ended",
        ),
        ({"amenity": "", "demolished:amenity": "cafe", "landuse": "construction"}, "unclear"),
        ({"opening_hours": "off", "construction:amenity": "cafe"}, "paused"),
        ({"opening_hours": "off", "opening_hours:summer": "10:00-22:00"}, "paused"),
        ({"opening_hours": "off", "note:de": "wegen Umbau geschlossen"}, "unclear"),
        ({"note": "permanently closed"}, "unclear"),
        ({"note": "kitchen closed after 22:00"}, None),
    ],
    ids=str,
)
def test_one_tag_is_weighed_against_another(story_town, tags, state):
    assert read(story_town, {"name": "Sol"} | tags)[0] == state
