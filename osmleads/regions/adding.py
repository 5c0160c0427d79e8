"""`region add`: from Geofabrik's ids, or from the table's countries, to the settings of regions."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from osmleads.config.editing import add_to_settings
from osmleads.config.settings import MAX_REGION_NAME, RegionSettings
from osmleads.config.workspace import Workspace
from osmleads.jobs.loading_leads import load_noco
from osmleads.jobs.loading_osm import download_server
from osmleads.profiles.catalog import find_profile, read_profiles
from osmleads.regions.forecast import Forecast, Forecaster
from osmleads_core.sidecar.errors import OsmleadsError, WrongCall
from osmleads_loader.osm.index import Entry, Index
from osmleads_loader.osm.transfer import NotThere

_NO_INDEX = "The download server has no index, so name each extract by its path, such as europe/monaco."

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
    overlaps: list[tuple[str, str]] = field(default_factory=list)
    """Paths of two regions, of which the first is a part of the second."""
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
            if "/" not in id_ and not index.entries:
                raise WrongCall(_NO_INDEX)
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
        forecaster = Forecaster(workspace, connection, index)
        for name, entry in _named(
            workspace, index, addition, entries if ids else _proposed(forecaster, addition)
        ):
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
        raise WrongCall(_NO_INDEX)
    roots = [entry for entry in index.entries.values() if entry.parent not in index.entries]
    extracts = [(part, forecaster.countries[part.path]) for root in roots for part in index.parts(root)[0]]
    leads = {code: each.osm_leads for code, each in forecaster.census.by_country.items() if each.osm_leads}
    addition.unplaced_leads = {
        code: count for code, count in leads.items() if not any(code in codes for _, codes in extracts)
    }
    return [entry for entry, codes in extracts if codes & leads.keys()]


def _named(
    workspace: Workspace, index: Index, addition: Addition, entries: list[Entry]
) -> Iterator[tuple[str, Entry]]:
    """A region that the settings have is never changed."""
    regions = workspace.settings.regions
    # One with an area creates leads in only a part of its extract.
    whole = {
        index.find(each.geofabrik).path: name
        for name, each in regions.items()
        if each.geofabrik and not each.area
    }
    from_files = [name for name, each in regions.items() if not each.geofabrik]
    taken = {name.replace("_", "-") for name in regions}
    for entry in {entry.path: entry for entry in entries}.values():
        # Georgia is a country and a state.
        names = [re.sub(r"[/_]", "-", each)[:MAX_REGION_NAME].rstrip("-") for each in (entry.id, entry.path)]
        free = [name for name in names if name not in taken]
        if entry.path in whole or names[0] in from_files or not free:
            addition.present.append(whole.get(entry.path, names[0]))
            continue
        pairs = [pair for other in whole for pair in ((other, entry.path), (entry.path, other))]
        addition.overlaps += [(part, rest) for part, rest in pairs if part.startswith(f"{rest}/")]
        whole[entry.path] = free[0]
        taken.add(free[0])
        yield free[0], entry


def _write(workspace: Workspace, addition: Addition) -> None:
    """Without `countries`: the index's codes are often wrong, and each extract's own boundaries tell them."""
    sections = {
        name: {"geofabrik": region.entry.path, "profiles": addition.profiles}
        for name, region in addition.regions.items()
    }
    add_to_settings(workspace.path, {"regions": sections})
    addition.is_written = True
