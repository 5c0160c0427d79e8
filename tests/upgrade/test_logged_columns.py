"""What 29cbe5a logged when columns came and went is no edit after the upgrade."""

import pytest
from psycopg.types.json import Jsonb

from tests.upgrade.test_releases import SECOND, ask, restored, town_of

DEFAULTS = {"Stage": "New", "Tier": "C"}


def load(dsn, fingerprint, changes):
    """A snapshot as that release took it, which found each lead's added columns changed from one value to another."""
    entries = [{"lead": lead, "old": old, "new": new} for lead, (old, new) in changes.items()]
    ask(
        dsn,
        """
        with entries as (select * from jsonb_to_recordset(%s) as entry (lead bigint, old jsonb, new jsonb)),
        snapshot as (
            insert into raw.lead_snapshot
            select
                id + 1, noco_table_id, now(), method, %s, row_count, 0, max_record_id, journal_mark, true, true,
                detail_json
            from raw.lead_snapshot order by id desc limit 1
        ),
        leads as (update raw.lead set extra_json = new from entries where id = entries.lead)
        insert into ledger.lead_change (noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values)
        select
            '', lead, 'snapshot', '{extra_json}', jsonb_build_object('extra_json', old),
            jsonb_build_object('extra_json', new)
        from entries
        """,
        Jsonb(entries),
        fingerprint,
    )


@pytest.mark.quick
def test_only_what_someone_wrote_is_still_an_edit_or_a_value(postgres, tmp_path):
    dsn = restored(postgres.create_database(), SECOND, "sidecar.dump")
    early, later, *others = [
        row["id"] for row in ask(dsn, "select id from raw.lead where source = 'OSM' order by 1")
    ]
    won, noted, left = DEFAULTS | {"Stage": "Won"}, DEFAULTS | {"Notes": "Call"}, {"Tier": "C"}
    load(dsn, "three added", dict.fromkeys([later, *others], (None, DEFAULTS)) | {early: (None, won)})
    load(dsn, "three added", {later: (DEFAULTS, noted)})
    load(
        dsn,
        "two dropped",
        dict.fromkeys(others, (DEFAULTS, left)) | {early: (won, left), later: (noted, left)},
    )

    town_of(SECOND, tmp_path, dsn).must("status")

    edits = """
        select noco_record_id as id, new_values -> 'extra_json' as extra_json from ledger.lead_change
        where changed_fields = '{extra_json}' and is_column_change is not true order by 1
    """
    assert ask(dsn, edits) == [{"id": early, "extra_json": won}, {"id": later, "extra_json": noted}]
    assert ask(dsn, "select id, extra_json from raw.lead where extra_json is not null order by 1") == [
        {"id": early, "extra_json": {"Stage": "Won"}},
        {"id": later, "extra_json": {"Notes": "Call"}},
    ]
