"""Every format gives the same objects, and what is no extract is refused by name."""

import gzip
import json
import lzma
import random

import numpy as np
import osmium
import pytest
from backports import zstd

from osmleads_loader.osm import batches, blocks, scan
from osmleads_loader.osm.blocks import TYPES
from osmleads_loader.osm.boundary import parse_poly
from osmleads_loader.osm.elements import KeptTags
from osmleads_loader.osm.files import BadFile, inspect_file

pytestmark = pytest.mark.quick

KEPT = KeptTags(["amenity", "shop", "tourism"], ["disused:shop"], [], {})
CAFE = '<tag k="amenity" v="cafe"/><tag k="name" v="Blue Door"/>'


def read(path, scratch, **watched):
    ids = {kind: np.array(sorted(watched.get(kind, [])), np.int64) for kind in TYPES}
    scratch.mkdir()
    reading = scan.Scan(inspect_file(path), KEPT, ids, scratch)
    found = [
        ((item.type[0], item.id), (json.loads(item.tags_json()), centre))
        for item, centre in reading.objects()
    ]
    assert len(dict(found)) == len(found)
    return dict(found), reading.counts


def is_wanted(tags):
    return (tags.keys() & {"name", "brand"} and tags.keys() & KEPT.keys) or "disused:shop" in tags


def xml(folder, body, root="osm"):
    path = folder / "written.osm"
    path.write_text(f'<?xml version="1.0"?>\n<{root} version="0.6">{body}</{root}>')
    return path


def node(number, tags="", lat=43.7, lon=7.4, more=""):
    return f'<node id="{number}" lat="{lat}" lon="{lon}" {more}>{tags}</node>'


@pytest.mark.parametrize(
    "form", ["osm", "osm.gz", "pbf,add_metadata=false", "pbf,pbf_dense_nodes=false,pbf_compression=none"]
)
def test_a_real_extract_reads_the_same_in_another_format(real, tmp_path, form):
    # The name says nothing, so the content has to.
    converted = tmp_path / "extract.download"
    with osmium.SimpleWriter(osmium.io.File(str(converted), form)) as writer:
        osmium.apply(real("monaco-2021-04-21"), writer)

    assert read(converted, tmp_path / "a") == read(real("monaco-2021-04-21"), tmp_path / "b")


@pytest.mark.parametrize(("field", "pack"), [(7, zstd.compress), (4, lzma.compress)], ids=["zstd", "lzma"])
def test_blocks_that_libosmium_cannot_unpack_are_read(desk, field, pack):
    plain, path = desk.extract("2026-01-01", desk.cafe("n1"), desk.cafe("w1")), desk.folder / "packed.pbf"
    with plain.open("rb") as source, path.open("wb") as file:
        for block in map(blocks.unpack, iter(lambda: blocks.read_blob(source), None)):
            packed = pack(block.content)
            blob = b"\x10" + blocks._encode(len(block.content)) + blocks._opening(field, len(packed)) + packed
            header = blocks._opening(1, len(block.kind)) + block.kind + b"\x18" + blocks._encode(len(blob))
            file.write(len(header).to_bytes(4) + header + blob)

    assert desk.load(path).data["data_time"].startswith("2026-01-01")
    assert desk.live("lat") == {"n1": 43.73, "w1": 43.73}


@pytest.mark.parametrize("form", ["pbf", "osm"])
def test_positions_on_ways_stand_in_for_their_nodes(desk, form):
    plain = desk.extract(
        "2026-01-01", desk.cafe("w1"), desk.cafe("r1", lat=43.74), desk.thing("w2", lon=7.41)
    )
    path = desk.folder / "located"
    with osmium.SimpleWriter(osmium.io.File(str(path), f"{form},locations_on_ways=true")) as writer:
        locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        osmium.apply(
            plain, locations, osmium.filter.EntityFilter(osmium.osm.WAY | osmium.osm.RELATION), writer
        )

    found, counts = read(path, desk.folder / "a", way=[2])

    assert counts["node"] == 0
    assert {key: centre for key, (_, centre) in found.items()} == {
        ("w", 1): (7.42, 43.73),
        ("w", 2): (7.41, 43.73),
        ("r", 1): (7.42, 43.74),
    }


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (zstd.compress(b"<osm/>"), "packed with zstd; unpack it with `zstd -d"),
        (lzma.compress(b"<osm/>"), "packed with xz"),
        (b"PK\x03\x04 <osm/>", "zip archive"),
        (gzip.compress(bytes(257) + b"ustar <osm/>"), "tar archive"),
        (gzip.compress(b"\0\0\0\x0d\x0a\x09OSMHeader"), "PBF file that was packed again"),
        (b"\xff\xe0\x04o5m2", "`osmium cat -F o5m"),
        (b"n1 v1 x7 y43\n", "`osmium cat -F opl"),
        (b'\xef\xbb\xbf{\n"version": 0.6,\n"elements": []}', "Overpass's JSON"),
        (b'{"type": "FeatureCollection", "features": []}', "GeoJSON"),
        (b'<?xml version="1.0"?>\n<HTML><p>runtime error in <osm-script></p></HTML>', "HTML page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_intact_file_of_another_form_is_named(tmp_path, content, told):
    (tmp_path / "saved.pbf").write_bytes(content)

    with pytest.raises(BadFile, match=told):
        inspect_file(tmp_path / "saved.pbf")


def test_the_lz4_twin_is_the_same_snapshot(desk, real):
    first = desk.load(real("monaco-2021-04-21"))
    before = desk.evidence()

    twin = desk.load(real("monaco-2021-04-21.lz4"))

    assert twin.exit_code == 0
    for key in ("snapshot_id", "counts", "kept_objects"):
        assert twin.data[key] == first.data[key]
    assert desk.evidence() == before


@pytest.mark.parametrize("suffix", [".osm.pbf", ".osm.bz2"])
def test_tags_stay_as_they_were_written(desk, suffix):
    name = 'Ça, "va" = 100%20% \\N\t\n😀 日本\u2028\'; --'
    file = desk.extract(None, desk.cafe("w1", name=name, **{"a,b=%": ""}), suffix=suffix)

    desk.load(file, "--as-of", "2026-01-01")

    assert desk.live() == {"w1": {"amenity": "cafe", "name": name, "a,b=%": ""}}


def test_counts_tags_and_watched_ids_agree_with_pyosmium(real, tmp_path, monkeypatch):
    path = real("monaco-2026-07-10")
    everything = {(item.type_str(), item.id): dict(item.tags) for item in osmium.FileProcessor(path)}
    watched = set(random.Random(4).sample(sorted(everything), 3000))
    ids = {kind: {13_000_000_123, *(id_ for its, id_ in watched if its == kind[0])} for kind in TYPES}
    in_memory = read(path, tmp_path / "a", **ids)
    monkeypatch.setattr(batches, "BATCH_BLOCKS", 1)
    monkeypatch.setattr(scan, "INDEX_ON_DISK_FROM_BYTES", 0)

    found, counts = read(path, tmp_path / "with, comma", **ids)

    assert counts == {kind: sum(its == kind[0] for its, _ in everything) for kind in TYPES}
    assert {key: tags for key, (tags, _) in found.items()} == {
        key: tags for key, tags in everything.items() if key in watched or is_wanted(tags)
    }
    assert (found, counts) == in_memory
    assert (tmp_path / "with, comma/nodes.index").stat().st_size >= 16 * counts["node"]


def test_ways_of_any_size_are_told_apart_whatever_bytes_they_hold(tmp_path):
    dice, path = random.Random(3), tmp_path / "ways.osm.pbf"
    # Steps of 13 and 4 between nodes are stored as the two bytes with which a way and its id begin.
    with osmium.SimpleWriter(path) as writer:
        for number in range(1, 301):
            steps = dice.choices([13, 13, 4, 1, 10**9], k=dice.choice([2, 3, 50, 130, 9000]))
            writer.add_way(osmium.osm.mutable.Way(id=number * 26, nodes=np.cumsum(steps).tolist()))
    watched = [26 * number for number in (1, 2, 150, 300)]

    found, counts = read(path, tmp_path / "scratch", way=[*watched, 27])

    assert (list(found), counts["way"]) == ([("w", number) for number in watched], 300)


def test_a_position_comes_from_the_members_that_the_extract_holds(tmp_path):
    def relation(number, tags, *members):
        listed = "".join(f'<member type="{kind}" ref="{ref}" role="a,b@c"/>' for kind, ref in members)
        return f'<relation id="{number}">{listed}{tags}</relation>'

    body = [
        node(1, lat=10, lon=20),
        node(2, lat=12, lon=24),
        f'<way id="1"><nd ref="1"/><nd ref="77"/>{CAFE}</way>',
        f'<way id="2"><nd ref="77"/>{CAFE}</way>',
        relation(1, CAFE, ("relation", 2), ("node", 2), ("node", 78), ("way", 79)),
        relation(2, "", ("way", 1), ("relation", 1)),
        relation(3, CAFE),
    ]

    found, _ = read(xml(tmp_path, "".join(body)), tmp_path / "a")

    assert {key: centre for key, (_, centre) in found.items()} == {
        ("w", 1): (20, 10),
        ("w", 2): None,
        ("r", 1): (22, 11),
        ("r", 3): None,
    }


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (node(2) + node(1), "is unsorted"),
        ('<way id="1"/>' + node(1), "is unsorted"),
        (node(1, CAFE, more='version="1"') + node(1, more='version="2" visible="false"'), "history file"),
        (node(1, CAFE, more='version="2" visible="false"'), "history file"),
        (node(-1, CAFE), "editor's file"),
        (node(1) + "<node", "damaged"),
        ('<node lat="1" lon="1"/>', "damaged"),
        (f'<action type="create">{node(1, CAFE)}</action>', "is a change file"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused_by_name(tmp_path, body, name):
    with pytest.raises(BadFile, match=name):
        read(xml(tmp_path, body), tmp_path / "a")


def test_a_history_file_a_change_file_and_a_spreadsheet_are_no_extracts(desk):
    history = desk.extract("2026-01-01", suffix=".osh.pbf").rename(desk.folder / "renamed.osm.pbf")
    changes = xml(desk.folder, f"<modify>{node(1, CAFE)}</modify>", root="osmChange")
    (desk.folder / "leads.pbf").write_text("name,city\n")

    assert "is a history file" in desk.load(history).said
    assert "is a change file" in desk.load(changes, "--as-of", "2026-01-01").said
    assert "is no OpenStreetMap file" in desk.load(desk.folder / "leads.pbf").said
    assert desk.evidence() == ([], [])


def test_a_polygon_as_an_editor_saves_it_gives_the_same_rings(desk):
    text = "monaco\n1\n 7.4 43.72\n 7.45 43.72\n 7.45 43.76\nEND\nEND\n"
    (desk.folder / "a.poly").write_text(text)
    (desk.folder / "b.poly").write_bytes(text.replace(" ", "\t").replace("\n", "\r\n\r\n").encode("utf-16"))

    desk.load(desk.extract("2026-01-01"), "--poly", desk.folder / "a.poly")
    desk.load(desk.extract("2026-02-01"), "--poly", desk.folder / "b.poly")

    assert desk.sql("select count(*) as rings, count(distinct ring::text) from ledger.snapshot_boundary") == [
        (2, 1)
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("r\n1\n0 0\n1 0\n1 1\nEND\n", "last END"),
        ("r\n1\n0 0\n1 0\nEND\nEND\n", "fewer than three"),
        ("r\n1\n35 139\n", "longitude comes first"),
        ("r\n1\nnan 1\n", "off the globe"),
        ("r\n!1\n0 0\n1 0\n1 1\nEND\nEND\n", "no outer ring"),
    ],
)
def test_a_broken_polygon_is_named(text, fault):
    with pytest.raises(ValueError, match=fault):
        parse_poly(text)
