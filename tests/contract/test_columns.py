from osmleads_core.noco.contract import BY_NAME, BY_TITLE, COLUMNS, VIRTUAL_COLUMN, by_column_names


def test_the_sandbox_stores_every_column_of_the_contract_in_its_order_and_type(noco):
    stored = noco.sql(
        "select attname, atttypid::regtype::text as type from pg_attribute"
        " where attrelid = %s::regclass and attnum > 0 and not attisdropped order by attnum",
        [noco.relation],
    )
    # This version of NocoDB cannot make a jsonb column.
    promised = [column.db_type.replace("jsonb", "json") for column in COLUMNS]
    [spelt_out] = noco.sql("select %s::text[]::regtype[]::text[] as types", [promised])

    assert [column["attname"] for column in stored] == list(BY_NAME)
    assert [column["type"] for column in stored] == spelt_out["types"]


def test_the_api_knows_every_column_under_its_title(noco):
    served = noco.writer.http.get(f"/api/v2/meta/tables/{noco.sandbox.noco_table_id}").json()["columns"]
    names = {column["title"]: column["column_name"] for column in served}

    assert not names.pop(VIRTUAL_COLUMN.title)
    assert names == {title: column.name for title, column in BY_TITLE.items()}


def test_a_record_is_keyed_by_column_names_however_it_came():
    record = {"Id": 7, "Blocked Luxeillum": True, "Offer_URL": "", "Last modified time": None, "Notes": "new"}

    assert by_column_names(record) == {"id": 7, "Blocked": True, "Offer_URL": "", "Notes": "new"}
