"""Where NocoDB keeps the signs that someone worked on a lead, as the read role sees them."""

import json

import psycopg
from tenacity import retry, retry_if_result, stop_after_delay, wait_fixed


def ask(noco, query, *parameters):
    with psycopg.connect(noco.sandbox.noco_read_dsn) as connection:
        return connection.execute(query, parameters).fetchall()


@retry(retry=retry_if_result(lambda found: not found), stop=stop_after_delay(20), wait=wait_fixed(0.05))
def audited_updates(noco, lead):
    """NocoDB can write its audit after it has replied."""
    return ask(
        noco,
        """
        select users.email, audit.details
        from nc_audit_v2 as audit
        inner join nc_users_v2 as users on users.id = audit.fk_user_id
        where audit.op_type = 'DATA_UPDATE' and audit.fk_model_id = %s and audit.row_id = %s
        """,
        noco.sandbox.noco_table_id,
        str(lead),
    )


def test_a_comment_leaves_the_row_untouched_and_is_found_beside_it(noco):
    lead = noco.scraper.create(name="Blue Door")
    before = noco.row(lead)

    noco.person.comment(lead, "Call back in May")

    table_id = noco.sandbox.noco_table_id
    counts = noco.writer.http.get(
        "/api/v2/meta/comments/count", params={"fk_model_id": table_id, "ids[]": lead}
    )
    assert noco.row(lead) == before
    assert ask(noco, "select fk_model_id, row_id from nc_comments") == [(table_id, str(lead))]
    assert [(entry["row_id"], int(entry["count"])) for entry in counts.json()] == [(str(lead), 1)]


def test_the_audit_names_the_editor_and_the_changed_fields_by_title(noco):
    singly, in_bulk = noco.scraper.create_many([{"name": "Blue Door", "city": "Leith"}] * 2)
    edit = {"name": "Green Door", "city": "Leith", "Email_Found": True}

    noco.person.http.patch(noco.person.records_path, json={"Id": singly, **edit}).raise_for_status()
    noco.person.update_many({in_bulk: edit})

    for lead in (singly, in_bulk):
        [(editor, details)] = audited_updates(noco, lead)
        assert editor == noco.sandbox.person_email
        # The sandbox's stand-in for row meta is an ordinary column, which a bulk update's entry lists too.
        old, new = (json.loads(details)[side] | {"nc_row_meta": None} for side in ("old_data", "data"))
        assert old == {"name": "Blue Door", "Email Found": False, "nc_row_meta": None}
        assert new == {"name": "Green Door", "Email Found": True, "nc_row_meta": None}


def test_the_audit_of_a_batch_leaves_blanks_out(noco):
    lead = noco.scraper.create(phone="1", email="", city="Leith")

    noco.person.update(lead, phone="", email="a@example.org", city=None)

    [(_, details)] = audited_updates(noco, lead)
    old, new = (json.loads(details)[side] | {"nc_row_meta": None} for side in ("old_data", "data"))
    assert old == {"city": "Leith", "nc_row_meta": None}
    assert new == {"email": "a@example.org", "city": None, "nc_row_meta": None}


def test_each_update_stamps_the_columns_that_it_sends_and_a_scripts_sql_stamps_none(noco):
    one, other = noco.scraper.create_many([{"name": "Blue Door"}, {"name": "Red Door"}])
    assert noco.row(one)["nc_row_meta"] is None

    noco.scraper.update_many({one: {"phone": "1", "city": None}, other: {"area": "Port", "city": None}})
    noco.person.update(one, name="Blue Door")
    noco.sql(f"update {noco.relation} set email = 'a@example.org'")

    names = {row["id"]: row["column_name"] for row in noco.sql("select id, column_name from nc_columns_v2")}
    senders = {names[key]: stamp["modifiedBy"] for key, stamp in noco.row(one)["nc_row_meta"].items()}
    scraper, person = noco.sandbox.scraper_id, noco.sandbox.person_id
    assert senders == {"phone": scraper, "city": scraper, "name": person}
