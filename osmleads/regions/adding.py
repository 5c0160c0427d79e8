"""`region add`: from Geofabrik's ids, or from the table's countries, to the settings of regions."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

import tomlkit

from osmleads.config.editing import editing
from osmleads.config.settings import MAX_REGION_NAME, RegionSettings
from osmleads.config.workspace import Workspace
from osmleads.jobs.loading_leads import load_noco
from osmleads.jobs.loading_osm import download_server
from osmleads.profiles.catalog import find_profile, read_profiles
from osmleads.regions.census import likely_countries
from osmleads.regions.forecast import Forecast, Forecaster
from osmleads_core.sidecar.errors import OsmleadsError, WrongCall
from osmleads_loader.osm.index import Entry, Index, cleaned
from osmleads_loader.osm.transfer import NotThere

log = logging.getLogger("osmleads")


@dataclass(frozen=True)
class NewRegion:
    entry: Entry
    forecast: Forecast


@dataclass
class Addition:
    profiles: list[str]
    regions: dict[str, NewRegion] = field(default_factory=dict)
    present: list[str] = field(default_factory=list)
    """Regions of the settings that were asked for again."""
    left_out: list[str] = field(default_factory=list)
    """Extracts of a continent that repeat its countries."""
    unplaced_leads: dict[str | None, int] = field(default_factory=dict)
    """In a proposal: OSM leads whose country has no extract, or is not known."""
    is_written: bool = False


def add_regions(
    workspace: Workspace, ids: Sequence[str], profiles: Sequence[str], *, dry_run: bool
) -> Addition:
    """Without ids it only proposes."""
    will_write = bool(ids) and not dry_run
    addition = Addition(_profiles(workspace, profiles, are_needed=will_write))
    with ExitStack() as stack:
        server = stack.enter_context(closing(download_server(workspace)))
        index, entries = Index(server), []
        for id_ in ids:
            countries, repeats = index.parts(index.find(id_.strip().lower()))
            entries += countries
            addition.left_out += [each.id for each in repeats]
        try:
            connection = stack.enter_context(workspace.connect())
            load_noco(workspace, connection)
        except OsmleadsError as error:
            if not ids:
                raise
            log.warning(
                "The estimates leave out the table's leads, and the old extracts that they need. %s", error
            )
            connection = None
        forecaster = Forecaster(workspace, connection, server, index)
        for name, entry in _named(workspace, addition, entries if ids else _proposed(forecaster, addition)):
            try:
                forecast = forecaster.of(name, RegionSettings(geofabrik=entry.path, profiles=[]))
            except NotThere:
                raise WrongCall(f"{server.url} has no extract {entry.path}. Nothing was written.") from None
            addition.regions[name] = NewRegion(entry, forecast)
    if will_write and addition.regions:
        _write(workspace, addition)
    return addition


def _profiles(workspace: Workspace, given: Sequence[str], *, are_needed: bool) -> list[str]:
    known = read_profiles(workspace.rules.folder)
    in_use = {tuple(region.profiles) for region in workspace.settings.regions.values()}
    names = list(dict.fromkeys(given or (in_use.pop() if len(in_use) == 1 else [])))
    if are_needed and not names:
        raise WrongCall(f"Say which businesses become leads, with --profile: {', '.join(sorted(known))}.")
    return [find_profile(known, name).id for name in names]


def _proposed(forecaster: Forecaster, addition: Addition) -> list[Entry]:
    index = forecaster.index
    if not index.entries:
        raise WrongCall("The download server has no index, so name the extracts, such as europe/monaco.")
    roots = [entry for entry in index.entries.values() if entry.parent not in index.entries]
    extracts = [(part, likely_countries(index, part)) for root in roots for part in index.parts(root)[0]]
    leads = {code: each.osm_leads for code, each in forecaster.census.by_country.items() if each.osm_leads}
    addition.unplaced_leads = {
        code: count for code, count in leads.items() if not any(code in codes for _, codes in extracts)
    }
    return [entry for entry, codes in extracts if codes & leads.keys()]


def _named(workspace: Workspace, addition: Addition, entries: list[Entry]) -> Iterator[tuple[str, Entry]]:
    """A region that the settings have is never changed."""
    regions = workspace.settings.regions
    # One with an area creates leads in only a part of its extract.
    whole = {
        cleaned(each.geofabrik): name for name, each in regions.items() if each.geofabrik and not each.area
    }
    for entry in {entry.path: entry for entry in entries}.values():
        name = entry.id.replace("/", "-")[:MAX_REGION_NAME].rstrip("-")
        same = [other for other in regions if other.replace("_", "-") == name.replace("_", "-")]
        if present := whole.get(entry.path) or whole.get(entry.id) or next(iter(same), None):
            addition.present.append(present)
        else:
            yield name, entry


def _write(workspace: Workspace, addition: Addition) -> None:
    """Without `countries`: the index's codes are often wrong, and each extract's own boundaries tell them."""
    with editing(workspace.path) as document:
        sections = document.setdefault("regions", tomlkit.table(is_super_table=True))
        for name, region in addition.regions.items():
            sections[name] = {"geofabrik": region.entry.path, "profiles": addition.profiles}
    addition.is_written = True
