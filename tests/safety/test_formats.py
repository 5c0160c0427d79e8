"""Whatever the old scraper made of an object's tags is proven by those tags, and nothing else is."""

import random

import pytest
from psycopg.types.json import Jsonb

from osmleads.demo.extracts import OsmObject
from osmleads.demo.old_scraper import scraped_record, scraped_website

FIELDS = {
    *("name", "category", "subcategory", "website", "phone", "email", "business_status", "address", "city"),
    *("area", "state_region", "postcode", "lead_country", "osm_type", "osm_id", "osm_url", "raw_tags_json"),
}
ODD_TAGS = [
    {"website": "https://кафе.рф/меню/"},
    {"website": "例え.テスト/日本語?語=1#上"},
    {"contact:website": "HTTP://Bücher.Example:80/a b/./c/../d"},
    {"website": "a.example?x=1"},
    {"website": "https://a.example;https://b.example"},
    {"website": "https://a.example; https://b.example"},
    {"website": "www.a.example/;www.b.example"},
    {"website": "ftp://a.example"},
    {"website": "ask at the bar"},
    {"website": "https://a.example:99999"},
    {"website": " ", "contact:website": "b.example"},
    {"website": "https://مقهى.example/قائمة\u00a0"},
    {"email": "ΟΔΟΣ@Example.GR\u00a0", "phone": "\u3000+81 3 1234 5678"},
    {"phone": " ", "contact:phone": "+377 93 00 00 01"},
    {"addr:quarter": "Fontvieille", "addr:county": "South", "addr:state": "Ticino", "is_in:country": "CH"},
    {"addr:city_district": "渋谷区\u3000", "addr:housenumber": "2-1", "addr:city": "東京"},
    {"addr:place": "Oberdorf", "addr:housenumber": "3", "addr:unit": "B"},
    {"addr:place": "Oberdorf"},
    {"addr:full": "1 Quai,  Port", "addr:street": "Quai"},
    {"amenity": "cafe;bar", "shop": "bakery", "cuisine": " "},
    {"amenity": "no", "tourism": "hotel"},
    {"amenity": "", "sport": "climbing"},
    {"name": "", "brand": "Chain"},
    {"name": " Blue  Door\u00a0"},
    {"disused:shop": "clothes"},
    {"razed": "TRUE"},
    {"opening_hours": "closed"},
    {"vacant": "yes"},
    {"mobile": "+377 6 00 00 01", "contact:mobile": "+377 6 00 00 02"},
    {
        "contact:housenumber": "4",
        "contact:street": "Quai",
        "contact:postcode": "98000",
        "contact:city": "Monaco",
    },
    {
        "addr:quarter": "栄町",
        "addr:neighbourhood": "三丁目",
        "addr:block_number": "4",
        "addr:housenumber": "12",
    },
    {"addr:street": "Dlouhá", "addr:streetnumber": "14"},
    {"website": "https://a.example, https://b.example"},
    {"opening_hours": 'closed "permanently"'},
]


def proven_fields(town, record, tags):
    query = "select ops_shared.prove_baseline(%s, %s, '{node/1}') -> 'values' as proven"
    return set(town.sql(query, [Jsonb(record), Jsonb([tags])])[0]["proven"])


def scraped(odd):
    tags = {key: value for key, value in ({"name": "Blue Door", "amenity": "cafe"} | odd).items() if value}
    return scraped_record(OsmObject("node", 1, tags, 43.7, 7.4), "Monaco", "Monaco"), tags


@pytest.mark.parametrize("odd", ODD_TAGS, ids=str)
def test_every_field_of_a_scraped_row_is_proven(story_town, odd):
    assert proven_fields(story_town, *scraped(odd)) == FIELDS


def test_a_blank_status_is_proven_although_the_tags_say_closed(story_town):
    record, tags = scraped({"disused": "yes"})

    assert proven_fields(story_town, record | {"business_status": ""}, tags) == FIELDS


@pytest.mark.parametrize(
    ("odd", "field", "value"),
    [
        ({"website": "https://кафе.рф/меню"}, "website", "https://xn--80akn5b.xn--p1ai/other"),
        ({"website": "https://кафе.рф/меню"}, "website", ""),
        ({"website": "a.example?x=1"}, "website", "https://a.example/?x=2"),
        ({"addr:quarter": "Fontvieille"}, "area", ""),
        ({"opening_hours": "Mo-Fr"}, "business_status", "CLOSED"),
    ],
)
def test_a_value_that_it_would_not_have_written_is_not_proven(story_town, odd, field, value):
    record, tags = scraped(odd)

    assert FIELDS - proven_fields(story_town, record | {field: value}, tags) == {field}


def test_random_sites_are_proven_as_a_real_url_parser_leaves_them(story_town):
    dice = random.Random(1)
    parts = [
        ["", "", "http://", "https://", "HTTPS://www.", "www.", "https:///", "//", "ftp://", "http:/", "me@"],
        [
            "a",
            "Café",
            "straße",
            "ΟΔΟΣ",
            "пример",
            "東京",
            "مطعم",
            "ａｂｃ",
            "a b",
            "a_b",
            "किताब",
            "ร้าน",
            "a,b",
        ],
        [".com", ".рф", "。jp", ".co.uk.", ".de:443", ".fr:8080", ".it:", ".es:x", ""],
        [
            "",
            "/",
            "//",
            "/Menü",
            "/a b",
            "/%C3%BC",
            "/a/../b/",
            "\\x",
            "/{x}|^`'\"<>",
            "/.",
            ";b.org",
            "; c.org",
        ],
        ["", "", "?", "?q=é 'x'/", "#top", ";https://b.org/", " "],
    ]
    tags = ["".join(map(dice.choice, parts)) for _ in range(3000)]

    unproven = story_town.sql(
        "select * from unnest(%s::text[], %s::text[]) as sites (tag, scraped) "
        "where not ops_shared.proves_field('website', scraped, jsonb_build_object('website', tag))",
        [tags, [scraped_website(tag) for tag in tags]],
    )

    assert unproven == []


@pytest.mark.parametrize(
    "odd",
    [
        {"shop": "gift", "tourism": "museum", "amenity": ""},
        {"leisure": "sauna", "healthcare": "clinic", "amenity": ""},
        {"addr:street": "Quai", "addr:housenumber": "1", "addr:quarter": "Port", "addr:city": "Monaco"},
        {"addr:street": "Via Nassa", "addr:state": "Ticino", "addr:postcode": "6900", "addr:country": "CH"},
    ],
    ids=str,
)
def test_a_new_lead_has_its_category_order_and_address_layout(story_town, odd):
    record, tags = scraped(odd)

    (row,) = story_town.sql("select ops_shared.source_values(%s, 'MC') as fields", [Jsonb(tags)])

    assert row["fields"] == {field: record[field] for field in row["fields"]}


@pytest.mark.parametrize(
    ("odd", "gained"),
    [
        ({"contact:mobile": "+377 6 07 93 00 02"}, {"phone": "+377 6 07 93 00 02"}),
        ({"phone": "+377 93 00 00 01", "mobile": "+377 6 00 00 02"}, {}),
        ({"mobile": "06 00 00 00 00"}, {}),
        (
            {"contact:housenumber": "4", "contact:street": "Quai", "contact:city": "Monaco"},
            {"address": "4 Quai, Monaco", "city": "Monaco"},
        ),
        ({"addr:street": "Rue Haute", "contact:housenumber": "4", "contact:street": "Quai"}, {}),
        ({"addr:city": "Monaco", "contact:city": "Paris"}, {}),
        ({"addr:quarter": "栄町", "addr:block_number": "4", "addr:housenumber": "12"}, {}),
    ],
    ids=str,
)
def test_tags_that_it_did_not_read_only_fill_blanks(story_town, odd, gained):
    record, tags = scraped(odd)
    query = """
        select ops_shared.offered_changes(
            %(record)s, %(tags)s, 'MC', ops_shared.source_values(%(tags)s, 'MC'), null, %(tags)s, null
        ) as offered
    """

    assert story_town.sql(query, {"record": Jsonb(record), "tags": Jsonb(tags)}) == [{"offered": gained}]


@pytest.mark.parametrize(
    ("tags", "field", "value"),
    [
        ({"addr:street": "Quai", "contact:housenumber": "4"}, "address", "4 Quai"),
        (
            {"addr:street": "Rue Haute", "contact:housenumber": "4", "contact:street": "Quai"},
            "address",
            "Rue Haute",
        ),
        (
            {
                "addr:quarter": "栄町",
                "addr:neighbourhood": "三丁目",
                "addr:block_number": "4",
                "addr:housenumber": "12",
            },
            "address",
            "栄町三丁目4-12",
        ),
        ({"website": "https://a.example/x,y, https://b.example"}, "website", "https://a.example/x,y"),
    ],
)
def test_a_new_lead_takes_its_values_from_them_too(story_town, tags, field, value):
    (row,) = story_town.sql("select ops_shared.source_values(%s, 'MC') as fields", [Jsonb(tags)])

    assert row["fields"][field] == value
