"""What a region's next run will download, and the disk and the time that it will take."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from osmleads.config.settings import RegionSettings
from osmleads.config.workspace import Workspace
from osmleads.regions.census import Census, Leads, likely_countries
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.errors import OsmleadsError
from osmleads_loader.osm import snapshots
from osmleads_loader.osm.geofabrik import yearly_extracts
from osmleads_loader.osm.index import Index

# docs/reference/regions.md holds these against what was measured.
BUSINESSES_IN_A_BYTE = 1200 / 1e6
SCRATCH_FOR_A_BYTE = 4
LOAD_SECONDS, LOAD_SECONDS_FOR_A_BYTE = 2, 0.25 / 1e6


@dataclass(frozen=True)
class _Cost:
    """Of a plan: what even an empty one takes, and what each business and each lead of its countries adds."""

    fixed: float
    business: float
    lead: float

    def of(self, businesses: float, leads: int) -> int:
        return round(self.fixed + self.business * businesses + self.lead * leads)


PLAN_SECONDS = _Cost(20, 0.0005, 0.0002)
KEPT_BYTES = _Cost(3e6, 3000, 1500)
BUILD_BYTES = _Cost(5e6, 3500, 1600)


@dataclass(frozen=True)
class Forecast:
    yearly_extracts: list[date]
    leads: Leads
    download_bytes: int
    seconds: int
    """Without the downloads."""
    cache_bytes: int
    sidecar_bytes: int
    """Both stay."""
    scratch_bytes: int
    build_bytes: int
    """A load needs the first in the cache's folder, and then a plan the second in the sidecar. Both go again."""


def peak_bytes(forecasts: Sequence[Forecast], at_once: int = 1) -> int:
    passing = sorted((max(each.scratch_bytes, each.build_bytes) for each in forecasts), reverse=True)
    return sum(each.cache_bytes + each.sidecar_bytes for each in forecasts) + sum(passing[:at_once])


class Forecaster:
    def __init__(self, workspace: Workspace, connection: Connection | None, index: Index) -> None:
        """Without a connection it reckons with no leads."""
        self._keep = workspace.settings.geofabrik.keep_extracts
        self._connection, self._server, self.index = connection, index.server, index

    @cached_property
    def census(self) -> Census:
        return Census(self._connection)

    @cached_property
    def countries(self) -> dict[str, set[str]]:
        return likely_countries(self.index)

    def of(self, name: str, region: RegionSettings) -> Forecast:
        newest = snapshots.newest(self._connection, name) if self._connection else None
        loaded = newest.extract_metadata_json if newest else {}
        planned_leads = scalar(self._connection, _PLANNED_LEADS, [name]) if self._connection else None
        if planned_leads is not None:
            return self._later_run(region, loaded.get("kept_objects", 0), planned_leads)
        if region.geofabrik is None:
            leads = self.census.of(region.countries or loaded.get("countries", []))
            return self._from_sizes({}, 0, loaded.get("kept_objects", 0), leads)
        listing = self.index.look_up(region.geofabrik, region.countries)
        size = self._server.size(listing.extract(None))
        if region.countries:
            leads = self.census.of(region.countries)
        else:
            leads = self.census.of(
                self.countries.get(listing.path, ()), set().union(*self.countries.values())
            )
        after = newest.data_time.date() if newest else None
        years = yearly_extracts(self._server, listing, leads.oldest_year, after) if leads.oldest_year else {}
        # Once today's extract is loaded, the businesses need not be guessed.
        is_current = newest and loaded.get("size_bytes", 0) >= size * 0.9
        businesses = loaded.get("kept_objects", 0) if is_current else size * BUSINESSES_IN_A_BYTE
        return self._from_sizes(years, size, businesses, leads)

    def _from_sizes(self, years: dict[date, int], size: int, businesses: float, leads: Leads) -> Forecast:
        sizes = [*years.values(), size]
        return Forecast(
            yearly_extracts=list(years),
            leads=leads,
            download_bytes=sum(sizes),
            seconds=_loading_seconds(sizes) + PLAN_SECONDS.of(businesses, leads.leads),
            cache_bytes=sum(sizes[-self._keep :]),
            sidecar_bytes=KEPT_BYTES.of(businesses, leads.leads),
            scratch_bytes=size * SCRATCH_FOR_A_BYTE,
            build_bytes=BUILD_BYTES.of(businesses, leads.leads),
        )

    def _later_run(self, region: RegionSettings, businesses: int, leads: int) -> Forecast:
        size = 0
        # If the server fails, the load will say so, and the ledger keeps that.
        with suppress(OsmleadsError):
            if region.geofabrik:
                size = self._server.size(self.index.look_up(region.geofabrik, region.countries).extract(None))
        return replace(self._from_sizes({}, size, businesses, Leads(leads)), sidecar_bytes=0)


def _loading_seconds(sizes: list[int]) -> int:
    return round(sum(LOAD_SECONDS + LOAD_SECONDS_FOR_A_BYTE * size for size in sizes))


_PLANNED_LEADS = """
    select coalesce((summary_json #>> '{read_audit,inspected_rows}')::integer, mapped_leads) from ledger.plan
    where region_id = %s and kind = 'sync' order by id desc limit 1
"""
