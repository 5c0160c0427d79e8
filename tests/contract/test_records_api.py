"""What the writer relies on, asked of the real NocoDB. If one of these fails, the writer needs a new look."""

from datetime import datetime

import pytest

ABSENT = 2_000_000_000


def send(client, method, body, **query):
    return client.http.request(method, client.records_path, json=body, params=query)


def read(client, **query):
    return client.http.get(client.records_path, params=query)


def names(noco):
    return [row["name"] for row in noco.rows()]


@pytest.fixture
def two_leads(noco):
    return noco.scraper.create_many([{"name": "Blue Door"}, {"name": "Red Lion"}])


@pytest.mark.parametrize("bad", [{"review_count": 10**30}, {"name": "Red\x00Lion"}], ids=["overflow", "nul"])
def test_a_patch_whose_sql_fails_answers_200_and_changes_no_row(noco, two_leads, bad):
    first, second = two_leads
    before = noco.rows()

    reply = send(noco.writer, "PATCH", [{"Id": first, "name": "Green Door"}, {"Id": second, **bad}])

    assert (reply.status_code, reply.json()) == (200, [{"Id": first}, {"Id": second}])
    assert noco.rows() == before


def test_an_unknown_key_is_ignored(noco):
    lead = noco.writer.create(name="Blue Door", no_such_field="x")
    noco.writer.update(lead, city="Leith", no_such_field="y")

    assert [(row["name"], row["city"]) for row in noco.rows()] == [("Blue Door", "Leith")]


@pytest.mark.parametrize("key", ["Blocked Luxeillum", "Blocked"])
def test_a_title_and_a_column_name_are_both_written_and_replies_use_titles(noco, key):
    created, updated = noco.writer.create_many([{key: True}, {"name": "Red Lion"}])
    noco.writer.update(updated, {key: True})

    rows = read(noco.writer).json()["list"]

    assert {row["Id"]: row["Blocked Luxeillum"] for row in rows} == {created: True, updated: True}
    assert "Blocked" not in rows[0]


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_one_missing_id_fails_the_whole_batch(noco, two_leads, method):
    before = noco.rows()

    reply = send(noco.writer, method, [{"Id": two_leads[0], "name": "x"}, {"Id": ABSENT, "name": "y"}])

    assert (reply.status_code, reply.json()["error"]) == (404, "ERR_RECORD_NOT_FOUND")
    assert noco.rows() == before


@pytest.mark.parametrize("bad", [{"review_count": "many"}, {"name": "Red\x00Lion"}], ids=["number", "nul"])
def test_one_bad_value_in_a_post_creates_nothing(noco, bad):
    reply = send(noco.writer, "POST", [{"name": "Blue Door"}, bad])

    assert reply.status_code == 400
    assert noco.rows() == []


def test_a_write_takes_a_hundred_rows_and_no_more(noco):
    hundred = send(noco.writer, "POST", [{"name": "Blue Door"}] * 100)
    assert hundred.status_code == 200
    before = noco.rows()

    for method in ("POST", "PATCH", "DELETE"):
        reply = send(noco.writer, method, [*hundred.json(), {"Id": ABSENT}])
        assert (reply.status_code, reply.json()["error"]) == (422, "ERR_MAX_PAYLOAD_LIMIT_EXCEEDED")
    assert noco.rows() == before


def test_long_text_ends_at_100_000_characters(noco):
    assert send(noco.writer, "POST", [{"raw_tags_json": "é" * 100_000}]).status_code == 200
    assert send(noco.writer, "POST", [{"raw_tags_json": "e" * 100_001}]).status_code == 422
    assert [len(row["raw_tags_json"]) for row in noco.rows()] == [100_000]


def test_a_post_answers_with_ids_only_in_request_order(noco):
    sent = ["Red Lion", "Blue Door", "Green Man"]

    reply = send(noco.writer, "POST", [{"name": name} for name in sent]).json()

    assert [list(row) for row in reply] == [["Id"]] * 3
    assert [noco.row(row["Id"])["name"] for row in reply] == sent


def test_the_same_post_twice_makes_two_rows(noco):
    lead = {"name": "Blue Door", "job_id": "one", "osm_url": "https://www.openstreetmap.org/node/1"}

    assert noco.writer.create(lead) != noco.writer.create(lead)
    assert names(noco) == ["Blue Door", "Blue Door"]


def test_an_id_in_a_post_is_ignored(noco):
    assert noco.writer.create(Id=ABSENT, name="Blue Door") != ABSENT
    assert noco.row(ABSENT) is None


def test_undo_restores_the_old_id_but_not_the_time_of_creation(noco):
    lead = noco.scraper.create(name="Blue Door")
    noco.writer.delete(lead)

    old = {"Id": lead, "name": "Blue Door"}
    backdated = send(noco.writer, "POST", [{**old, "CreatedAt": "2001-01-01 00:00:00+00:00"}], undo="true")
    plain = send(noco.writer, "POST", [old], undo="true")

    assert backdated.status_code == 400
    assert plain.json() == [{"Id": lead}]
    assert noco.row(lead)["name"] == "Blue Door"


def test_undo_does_not_overwrite_a_row_that_has_the_id(noco, two_leads):
    before = noco.rows()

    reply = send(noco.writer, "POST", [{"Id": two_leads[0], "name": "Green Man"}], undo="true")

    assert reply.is_client_error
    assert noco.rows() == before


def test_delete_removes_one_row_and_a_second_delete_is_404(noco, two_leads):
    replies = [send(noco.writer, "DELETE", [{"Id": two_leads[0]}]).status_code for _ in range(2)]

    assert replies == [200, 404]
    assert names(noco) == ["Red Lion"]


def test_times_are_stored_in_utc_and_cut_to_whole_seconds(noco):
    lead = noco.writer.create(scraped_at="2026-07-04T12:11:12.987+02:00")

    assert noco.row(lead)["scraped_at"] == datetime(2026, 7, 4, 10, 11, 12)
    assert noco.writer.row(lead)["scraped_at"] == "2026-07-04 10:11:12+00:00"


def test_a_new_row_names_its_creator_and_no_editor(noco):
    row = noco.row(noco.scraper.create(name="Blue Door"))

    assert (row["created_by"], row["updated_by"], row["updated_at"]) == (noco.sandbox.scraper_id, None, None)


def test_our_update_erases_the_name_of_the_last_editor(noco):
    lead = noco.scraper.create(name="Blue Door")

    noco.person.update(lead, phone="1")
    assert noco.row(lead)["updated_by"] == noco.sandbox.person_id

    noco.writer.update(lead, city="Leith")
    assert noco.row(lead)["updated_by"] == noco.sandbox.writer_id


def test_blank_and_null_are_kept_as_sent(noco):
    fields = ("name", "website", "phone", "email", "address")
    lead = noco.writer.create(dict.fromkeys(fields, ""))
    assert {noco.row(lead)[field] for field in fields} == {""}

    for value in (None, ""):
        noco.writer.update(lead, dict.fromkeys(fields, value))
        assert {noco.row(lead)[field] for field in fields} == {value}


def test_reads_omit_who_wrote_a_row_even_when_asked(noco, two_leads):
    noco.person.update(two_leads[0], city="Leith")

    rows = read(noco.writer, fields="Id,name,nc_created_by,nc_updated_by").json()["list"]

    assert [set(row) for row in rows] == [{"Id", "name"}] * 2


def test_a_page_ends_at_a_thousand_rows(noco):
    noco.sql(f"insert into {noco.relation} (name) select n::text from generate_series(1, 1001) as n")

    assert len(read(noco.writer, limit=2000, fields="Id").json()["list"]) == 1000
    assert len(noco.writer.rows()) == 1001


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ({"offset": 50}, 422),
        ({"fields": "Id,no_such_field"}, 404),
        ({"where": "(no_such_field,eq,1)"}, 422),
        ({"where": "(Id,nonsense"}, 422),
    ],
)
def test_a_read_that_makes_no_sense_is_an_error_and_not_the_whole_table(noco, two_leads, query, status):
    assert read(noco.writer, **query).status_code == status


def test_filters_select_by_ids_and_by_exact_text(noco):
    first, _, third = noco.scraper.create_many([{"source": "OSM"}, {"source": "osm"}, {"source": "gmaps"}])

    def ids(where):
        return sorted(row["Id"] for row in read(noco.writer, where=where).json()["list"])

    assert ids(f"(Id,in,{first},{third},{ABSENT})") == [first, third]
    assert ids("(source,eq,OSM)") == [first]
    assert ids('@(source,eq,"gmaps")') == [third]


def test_an_unknown_token_is_401_and_writes_nothing(noco):
    stranger = noco.sandbox.client("x" * 40)

    assert send(stranger, "POST", [{"name": "Red Lion"}]).status_code == 401
    assert noco.rows() == []
