"""Between times as the table stores them, without a zone, and as NocoDB's API shows and takes them.

Plans, the journal and every comparison hold stored times, so only the two steps here depend on the zone.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from osmleads_core.noco.contract import BY_NAME
from osmleads_writer.api import NocoWriteRepository
from osmleads_writer.ports import LiveTable, is_in_table

_STAMPS = ("created_at", "updated_at")


class TimeTranslator:
    def __init__(self, api: NocoWriteRepository, live: LiveTable) -> None:
        self._api, self._live = api, live
        # Each comparison of stamps keeps those that explain it.
        self._zones = live.likely_zones()

    def stamps_agree(self, ids: Sequence[int]) -> bool:
        """Whether the API and the database show up to 100 rows as created and updated at the same times."""
        rows = self._live.records(ids)
        stored = {key: [row[name] for name in _STAMPS] for key, row in rows.items()}
        times = {time for stamps in stored.values() for time in stamps if time}
        shown = {zone: self._live.api_times(times, zone) for zone in self._zones}
        odd = times - shown[self._zones[0]].keys()
        # The API garbles an odd stamp or fails on it. Whether it lists a row in the trash depends on its version.
        asked = [
            key for key in ids if key not in rows or (is_in_table(rows[key]) and odd.isdisjoint(stored[key]))
        ]
        listed = self._api.stamps(asked or [0])

        def explains(zone: str) -> bool:
            expected = {
                key: tuple(time and shown[zone][time][0] for time in stored[key])
                for key in asked
                if key in rows
            }
            return all(listed.get(key) == expected.get(key) for key in asked)

        zones = list(filter(explains, self._zones))
        self._zones = zones or self._zones
        return bool(zones)

    def for_api(self, rows: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """The rows with their times so written that NocoDB stores them as they are given."""
        times = {value for row in rows for name, value in row.items() if _is_time(name, value)}
        in_utc = self._live.api_times(times, self._zones[0]) if times else {}
        sent = {time: _with_era(time) for time in times}
        sent |= {time: text for time, (text, exists) in in_utc.items() if exists}
        return [
            {name: sent[value] if _is_time(name, value) else value for name, value in row.items()}
            for row in rows
        ]


def _is_time(name: str, value: Any) -> bool:
    return bool(value) and name in BY_NAME and BY_NAME[name].db_type == "timestamp"


def _with_era(time: str) -> str:
    """NocoDB would turn the year 1 into 2001. What it cannot parse, it passes to PostgreSQL as it is."""
    return time if time.endswith(("BC", "infinity")) else f"{time} AD"
