"""What Overpass and JOSM add to XML is read, and misleads no count."""

import bz2
import gzip

import pytest

pytestmark = pytest.mark.quick

PACKERS = {"plain": bytes, "gzip": gzip.compress, "bzip2": bz2.compress}


def cafe(kind, number, inside="", more="", name="Blue Door"):
    place = 'lat="43.73" lon="7.42"' if kind == "node" else ""
    tags = f'<tag k="amenity" v="cafe"/><tag k="name" v="{name}"/>'
    return f'<{kind} id="{number}" {place} {more}>{inside}{tags}</{kind}>'


def load(desk, day, *parts, pack=bytes):
    path = desk.folder / "export"
    path.write_bytes(pack(f'<osm version="0.6"><note>Of {day}.</note>{"".join(parts)}</osm>'.encode()))
    return desk.load(path, "--as-of", day)


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("remark", 'runtime error: Query timed out in "query" at line 1 after 3 seconds.'),
        ("remark", "runtime error: Query run out of memory using about 2048 MB of RAM."),
        ("error", "Lost the connection to the database"),
    ],
)
def test_an_answer_that_broke_off_changes_no_count(desk, tag, text, packer):
    cafes = [cafe("node", number) for number in range(1, 101)]
    load(desk, "2026-01-01", *cafes)
    before = desk.evidence()

    reply = load(desk, "2026-02-01", *cafes[:-1], f"<{tag}>\n {text} </{tag}>", pack=PACKERS[packer])

    assert reply.exit_code == 1
    assert f"is incomplete: the server gave up ({text})" in reply.said
    assert desk.evidence() == before


def test_a_harmless_remark_or_a_count_refuses_nothing(desk):
    remark = "<remark>runtime remark: Timeout is 180 and maxsize is 536870912.</remark>"
    count = '<count id="0"><tag k="total" v="1"/></count>'

    assert load(desk, "2026-01-01", remark, count, cafe("node", 1, name="runtime error")).exit_code == 0


@pytest.mark.parametrize("packer", ["gzip", "bzip2"])
def test_packed_xml_that_is_spoilt_is_damaged(desk, packer):
    def spoilt(content):
        packed = PACKERS[packer](content)
        return packed[:-8] + bytes(8)

    reply = load(desk, "2026-01-01", *(cafe("node", number) for number in range(1, 12_000)), pack=spoilt)

    assert "is damaged or cut short" in reply.said


def test_ways_and_relations_lie_where_overpass_says(desk):
    box = '<bounds minlat="43.1" minlon="7.1" maxlat="43.3" maxlon="7.5"/>'
    corners = '<nd lat="43.1" lon="7.1"/><nd/><nd lat="43.3" lon="7.3"/>'
    outline = f'<member type="way" ref="9" role="outer">{corners}</member>'

    load(
        desk,
        "2026-01-01",
        cafe("way", 1, '<center lat="43.5" lon="7.6"/><nd ref="7"/>'),
        cafe("way", 2, '<nd ref="7" lat="43.1" lon="7.1"/><nd ref="8" lat="43.3" lon="7.3"/><nd ref="9"/>'),
        cafe("way", 3, box),
        cafe("relation", 1, '<center lat="43.5" lon="7.6"/><member type="way" ref="9" role=""/>'),
        cafe("relation", 2, f'{box}{outline}<member type="node" ref="7" role="" lat="43.2" lon="7.5"/>'),
    )

    assert desk.live("array[lat, lon]") == {
        "w1": [43.5, 7.6],
        "w2": [43.2, 7.2],
        "w3": [43.2, 7.3],
        "r1": [43.5, 7.6],
        "r2": [43.2, 7.3],
    }


@pytest.mark.parametrize("action", ["delete", "modify"])
def test_an_edit_that_was_not_uploaded_is_neither_read_nor_missing(desk, action):
    kinds, mark = ("node", "way", "relation"), f'action="{action}"'
    load(desk, "2026-01-01", *(cafe(kind, 1) for kind in kinds))
    edits = [cafe(kind, number, more=mark, name="Edited") for kind in kinds for number in (-1, 1, 2)]

    reply = load(desk, "2026-02-01", *edits)

    assert reply.data["outcome"] == "new"
    assert "node/-1, node/1, node/2" in reply.data["warnings"][0]
    assert desk.live("tags ->> 'name' as name") == dict.fromkeys(["n1", "w1", "r1"], "Blue Door")
    assert desk.spans("n1") == [("2026-01-01", None)]


def test_a_tracked_way_that_comes_without_its_nodes_is_not_missing(desk):
    load(desk, "2026-01-01", cafe("node", 1), cafe("way", 1, '<nd ref="1"/>'))

    load(desk, "2026-02-01", cafe("node", 2), cafe("way", 1, '<nd ref="1"/>'))

    assert desk.live("lat") == {"n2": 43.73, "w1": None}
