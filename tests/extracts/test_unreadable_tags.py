"""An object whose tags are not UTF-8 fails alone."""

import osmium
import pytest

pytestmark = pytest.mark.quick


def spoilt(desk, time, objects, sound, odd):
    plain = desk.folder / f"{time}.pbf"
    with osmium.SimpleWriter(osmium.io.File(str(plain), "pbf,pbf_compression=none")) as writer:
        osmium.apply(desk.extract(None, *objects), writer)
    assert len(sound) == len(odd)
    plain.write_bytes(plain.read_bytes().replace(sound.encode(), odd))
    return desk.load(plain, "--as-of", time)


@pytest.mark.parametrize(
    "odd",
    [
        b"Caf\xe9 XYZ",
        b"Blue\xffDoor",
        b"Ends in \xc3",
        b"\xc9cole 1234",
        b"\xed\xa0\x80 half",
        b"x" * 200 + b"\xe9",
    ],
    ids=["Latin-1", "no lead byte", "cut short", "ten bytes", "surrogate", "long"],
)
def test_no_garbled_name_is_stored_and_the_object_is_not_missing(desk, odd):
    sound, long_name = "?" * len(odd), "Café 領 " * 20
    desk.month("2026-01-01", desk.cafe("n1"), desk.cafe("w1"), desk.cafe("r1"))
    objects = [desk.cafe(ref, name=sound) for ref in ("n1", "n2", "w1", "r1")]

    reply = spoilt(desk, "2026-02-01", [*objects, desk.cafe("n3", name=long_name)], sound, odd)

    assert (reply.exit_code, reply.data["outcome"]) == (0, "new")
    assert "node/1, node/2, way/1, relation/1 are not valid UTF-8" in reply.data["warnings"][0]
    assert desk.live("tags ->> 'name' as name") == {
        "n1": "Cafe n1",
        "w1": "Cafe w1",
        "r1": "Cafe r1",
        "n3": long_name,
    }
    assert desk.spans("n1") == [("2026-01-01", None)]
    assert desk.late_sightings() == [("n2", "2026-02-01")]


def test_an_odd_object_that_is_not_kept_is_not_told(desk):
    objects = [desk.cafe("n1"), desk.thing("n2", note="Cafe XYZ")]

    assert spoilt(desk, "2026-01-01", objects, "Cafe XYZ", b"Caf\xe9 XYZ").data["warnings"] == []
