import pytest

URL = "https://www.openstreetmap.org/"


@pytest.fixture
def normalized(rules):
    def normalize(**columns):
        with rules.connection.transaction(force_rollback=True):
            rules.sql("truncate raw.lead")
            rules.insert("raw.lead", [{"id": 1, "loaded_in": 10**9} | columns])
            [row] = rules.sql(rules.compiled("normalized_leads"))
        return row

    return normalize


@pytest.mark.parametrize(
    ("columns", "identity", "conflict"),
    [
        ({"osm_type": "Way", "osm_id": "7.0"}, ("way", 7), False),
        ({"osm_type": "", "osm_id": "", "osm_url": URL + "node/7"}, ("node", 7), False),
        ({"osm_type": "way", "osm_id": "7", "osm_url": URL + "node/7"}, ("node", 7), True),
        ({"osm_id": "8", "osm_url": URL + "node/7"}, ("node", 7), True),
        ({"osm_id": "7"}, (None, None), False),
    ],
)
def test_the_identity_that_a_row_claims(normalized, columns, identity, conflict):
    lead = normalized(**columns)

    assert (lead["osm_type"], lead["osm_id"]) == identity
    assert lead["identity_conflict"] is conflict


def test_a_national_phone_takes_its_country_from_any_column(normalized):
    for column in ("country", "country_name", "country_code", "lead_country"):
        lead = normalized(**{"country": "", "phone": "93 15 00 00", column: "Monaco"})

        assert (lead["country"], lead["phone_keys"]) == ("MC", ["+37793150000"])


def test_the_brand_stands_in_for_a_missing_name(normalized):
    assert normalized(name=" ", raw_tags_json='{"brand": "Spar"}')["name_key"] == "spar"
    assert normalized(name="Chez Anna", raw_tags_json='{"brand": "Spar"}')["name_key"] == "chez anna"


@pytest.mark.parametrize(
    ("columns", "problems"),
    [
        ({"raw_tags_json": "", "raw_json": " ", "osm_id": " "}, []),
        (
            {"raw_tags_json": '{"name": ', "raw_json": '"\\u0000"'},
            ["broken_raw_json", "broken_raw_tags_json"],
        ),
        (
            {"osm_type": "area", "osm_id": "x", "osm_url": "y"},
            ["nonsense_osm_id", "nonsense_osm_type", "nonsense_osm_url"],
        ),
        ({"name": "x" * 2001}, ["oversized_value"]),
        ({"all_subcategories": "x" * 100_000}, ["oversized_value"]),
    ],
)
def test_a_damaged_row_is_reported(normalized, columns, problems):
    assert normalized(**columns)["problems"] == problems


def test_the_hash_follows_the_keys_and_not_their_spelling(normalized):
    written = normalized(name="Café Bleu", email="a@bleu.fr")["compared_hash"]

    assert normalized(name="CAFE BLEU", email="b@bleu.fr")["compared_hash"] == written
    assert normalized(name="Café Rouge")["compared_hash"] != written


def test_an_incremental_build_equals_a_full_one_and_leaves_unchanged_rows_alone(rules):
    everything = rules.compiled("normalized_leads")
    version_of_first = "select xmin::text from normalized_leads where noco_record_id = 1"
    rules.insert("raw.lead", [{"id": id, "loaded_in": 1, "name": f"Shop {id}"} for id in (1, 2, 3, 4)])
    rules.sql(f"insert into normalized_leads {everything}")
    untouched = rules.sql(version_of_first)
    rules.sql("update raw.lead set name = 'Renamed', loaded_in = 2 where id = 2")
    rules.sql("update raw.lead set __nc_deleted = true, loaded_in = 3 where id = 3")
    rules.sql("delete from raw.lead where id = 4")
    rules.insert("raw.lead", [{"id": 5, "loaded_in": 3, "name": "New"}])

    rules.dbt("run", "--select", "normalized_leads")

    incremental = rules.sql("select * from normalized_leads order by noco_record_id")
    assert incremental == rules.sql(f"select * from ({everything}) as leads order by noco_record_id")
    assert [lead["name_key"] for lead in incremental] == ["shop 1", "renamed", "shop 3", "new"]
    assert rules.sql(version_of_first) == untouched
