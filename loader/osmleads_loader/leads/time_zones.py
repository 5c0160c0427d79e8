"""The time zone of NocoDB's connection, in which it stores the table's date columns and reads all its times."""

from collections.abc import Collection
from typing import NamedTuple

from psycopg import sql

from osmleads_loader.leads.sources import LeadSource

# Another session's zone cannot be seen. These are the places that set it, in PostgreSQL's order of precedence.
_ZONES = sql.SQL("""
    select set_config('timezone', zone, true)
    from (
        select substr(setting, length('timezone=') + 1) as zone, setrole = 0 as for_all, setdatabase = 0 as anywhere
        from pg_db_role_setting, unnest(setconfig) as setting
        where setting ilike 'timezone=%'
            and setrole in (0, (select relowner from pg_class where oid = {}::regclass))
            and setdatabase in (0, (select oid from pg_database where datname = current_database()))
        union all
        select reset_val, null, null from pg_settings where name = 'TimeZone'
        order by for_all, anywhere
    ) as zones
""")
_IN_UTC = sql.SQL("""
    select given, to_char(instant at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS+00:00'),
        instant at time zone {zone} = given::timestamp
    from unnest({times}::text[]) as given,
        lateral (
            select case
                when given::timestamp between '1000-01-02' and '9999-12-30' then given::timestamp at time zone {zone}
            end as instant
        ) as zoned
    where instant is not null
""")


class ApiTime(NamedTuple):
    text: str
    exists: bool  # false in the hour that the start of summer time leaves out


def likely_zones(source: LeadSource) -> list[str]:
    """The likeliest first."""
    with source.reading():
        found = source.database.fetch(_ZONES.format(source.relation.as_string()))
    return list(dict.fromkeys([*(zone for (zone,) in found), "UTC"]))


def api_times(source: LeadSource, times: Collection[str], zone: str) -> dict[str, ApiTime]:
    """Stored times as the API writes them. It garbles those outside the years 1000 to 9999, which are left out."""
    with source.reading():
        rows = source.database.fetch(_IN_UTC.format(times=list(times), zone=zone))
    return {given: ApiTime(text, exists) for given, text, exists in rows}
