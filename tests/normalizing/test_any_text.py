"""No value stops a build, and no locale changes a key."""

import random

import pytest

from tests.support.matching import Rules

CALLS = (
    "name_key(a)", "site_keys(a)", "email_keys(a)", "email_domains(a)", "place_key(a)", "postcode_key(a)",
    "country_code(a)", "category_group(a)", "osm_type_of(a)", "osm_id_of(a)", "osm_ref_of_url(a)",
    "safe_jsonb(a)", "address_key(a, b, b)", "address_key(a, null, null)", "position_of(a, a)",
    "phone_keys(a, b)", "phone_keys(a, 'AR')", "phone_keys(a, 'US')", "latin_key(name_key(a))",
    "address_key(local_address(a, 'AU'), null, null)", "address_key(local_address(a, 'CO'), null, null)",
)  # fmt: skip
COMPARISONS = ("names_compatible(a, b)", "name_similarity(a, b)", "categories_conflict(a, b)")
PIECES = (
    *"aIİıßÉ0159 ,;.:/-_+#@&'\"()[]{}\\%?=\n\t\u0301\u200b\u00a0я寿😀ﷺ½",
    "http://", "www.",
    ".com", "facebook.com/", "xn--", "Street ", "Unit ", "the ", " Ltd", "(0)", "+44", "00",
    "ext", "12-14", "2nd ", "floor", "!3d", "!4d", "/@", '{"lat":', "1e999", "osm.org/node/", "Ã©", "\\u0000",
    "十丁目", "к2", "/url?q=http://", "한", "ゃ",
)  # fmt: skip


def odd_values(count):
    chance = random.Random(7)
    mixed = ["".join(chance.choices(PIECES, k=chance.randint(1, 12))) for _ in range(count)]
    return mixed + [(piece * 100_000)[:100_000] for piece in (*"a9[,é ", "a.", "1 ", "a@b.cc ", '{"a":', "ﷺ")]


def results(rules, values):
    """Each call's answers for all the values."""
    rules.sql("drop table if exists pg_temp.pairs")
    rules.sql("create temporary table pairs (place serial, a text, b text)")
    rules.insert("pairs", [{"a": a, "b": b} for a, b in zip(values, values[1:] + values[:1], strict=True)])
    return {
        call: [
            row["answer"] for row in rules.sql(f"select ({call})::text as answer from pairs order by place")
        ]
        for call in CALLS + COMPARISONS
    }


@pytest.mark.quick
def test_no_text_raises_or_gives_a_key_too_long_to_index(rules):
    answers = results(rules, odd_values(2000))

    for call in set(CALLS) - {"safe_jsonb(a)"}:
        assert max(len((key or "").encode()) for key in answers[call]) < 2000, call
    for call in COMPARISONS:
        assert None not in answers[call], call


@pytest.mark.quick
@pytest.mark.parametrize("blank", [None, "", " ", "\t\u00a0\n"])
def test_a_blank_has_no_key(rules, blank):
    answers = results(rules, [blank])

    assert {answers[call][0] for call in CALLS} == {None, "{}"}


def test_keys_are_the_same_under_a_turkish_locale(rules, postgres, tmp_path):
    turkish = Rules(postgres.create_database(locale="tr-TR"), tmp_path)
    turkish.sql("create schema dev_shared; set check_function_bodies = off")
    for function in rules.sql(
        "select pg_get_functiondef(oid) as definition from pg_proc"
        " where pronamespace = 'dev_shared'::regnamespace"
    ):
        turkish.sql(function["definition"].replace(f'"{rules.connection.info.dbname}".', ""))
    values = [*odd_values(300), "ISTANBUL", "it", "WWW.IKEA.IT", "RELATION", "Zoo.it; Äpfel.it; apfel.it"]

    assert turkish.sql("select lower('I') as i") == [{"i": "ı"}]
    assert results(turkish, values) == results(rules, values)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("function", "written", "read"),
    [
        ("osm_type_of", " Node ", "node"),
        ("osm_type_of", "W", "way"),
        ("osm_type_of", "area", None),
        ("osm_id_of", " 123.0 ", 123),
        ("osm_id_of", "'10,025,852,088", 10025852088),
        ("osm_id_of", "1.00259E+10", None),
        ("osm_id_of", "123.5", None),
        ("osm_id_of", "-5", None),
        ("osm_id_of", "0", None),
        ("osm_id_of", "9" * 19, None),
        ("osm_ref_of_url", "https://www.openstreetmap.org/node/123", "node/123"),
        ("osm_ref_of_url", " http://OSM.org/browse/Way/123/ ", "way/123"),
        ("osm_ref_of_url", "openstreetmap.org/relation/123/history?a=b#map=1/2/3", "relation/123"),
        ("osm_ref_of_url", "https://www.openstreetmap.org/?mlat=1&node=123", "node/123"),
        ("osm_ref_of_url", "https://www.openstreetmap.org/node/123abc", None),
        ("osm_ref_of_url", "https://www.openstreetmap.org/node/" + "9" * 19, None),
        ("osm_ref_of_url", "https://www.openstreetmap.org/way/" + "9" * 19, None),
        ("osm_ref_of_url", "https://www.openstreetmap.org/changeset/123", None),
        ("osm_ref_of_url", "https://example.org/node/123", None),
        ("safe_jsonb", '{"a": 1}', {"a": 1}),
        ("safe_jsonb", '{"a": ', None),
        ("safe_jsonb", '{"a": "\\u0000"}', None),
    ],
)
def test_ids_urls_and_json_as_people_leave_them(rules, function, written, read):
    assert rules.call(function, written) == read
