"""Downstream rows that came after the snapshot, indexed so that each lead is asked about its own alone."""

from collections.abc import Mapping

from psycopg.types.json import Jsonb

from osmleads_core.sidecar.connection import Connection, Row

_TABLE = """
drop table if exists pg_temp.late_downstream;
create temporary table late_downstream (match_key text, found jsonb);
create index on late_downstream using hash (match_key)
"""
_ADD = """
insert into late_downstream
select match_key, to_jsonb(late)
from jsonb_populate_recordset(null::raw.downstream_row, %s) as late,
    unnest(downstream_keys(source_id, domain, email, website)) as match_key
"""
_FIND = """
select id, jsonb_agg(distinct found) as rows
from jsonb_to_recordset(%s) as lead (id bigint, email text, website text)
cross join unnest(downstream_keys(id::text, null, email, website)) as match_key
join late_downstream using (match_key)
group by id
"""


class LateDownstream:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known: set[tuple[object, ...]] = set()

    def narrow(self, evidence: Mapping[int, Row], leads: Mapping[int, Row]) -> Mapping[int, Row]:
        """Of all the late rows, each lead keeps those that share a key with it."""
        late = next((each["downstream_rows"] for each in evidence.values()), None)
        if not late:
            return evidence
        if not self._known:
            self._connection.execute(_TABLE)
        if new := [row for row in late if tuple(row.values()) not in self._known]:
            self._connection.execute(_ADD, [Jsonb(new)])
            self._known.update(tuple(row.values()) for row in new)
        found = {
            row["id"]: row["rows"] for row in self._connection.execute(_FIND, [Jsonb([*leads.values()])])
        }
        return {lead: each | {"downstream_rows": found.get(lead, [])} for lead, each in evidence.items()}
