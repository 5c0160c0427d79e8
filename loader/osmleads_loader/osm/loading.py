"""One attempt to load an extract, from its first ledger row to its last."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psycopg

from osmleads_core.sidecar.connection import Connection, first_line
from osmleads_core.sidecar.errors import Failed, OsmleadsError, Refused, WrongCall
from osmleads_core.sidecar.locks import region_lock
from osmleads_loader.osm import areas, countries, snapshots, spans, validation
from osmleads_loader.osm.boundary import Boundary, boundary_of
from osmleads_loader.osm.countries import CountriesSeen
from osmleads_loader.osm.elements import KeptTags, Key
from osmleads_loader.osm.files import (
    BadFile,
    OsmFile,
    damage_reported,
    digest_of,
    disk_is_full,
    inspect_file,
    is_for_lack_of_room,
)
from osmleads_loader.osm.scan import Scan
from osmleads_loader.osm.snapshots import Snapshot
from osmleads_loader.osm.surroundings import KeptObjects, Surroundings
from osmleads_loader.osm.watch import read_watched, watch_found

log = logging.getLogger("osmleads")

_TOLD_AT_MOST = 20


@dataclass(frozen=True)
class Extract:
    path: Path
    polygon: Boundary | None
    countries: list[str]
    """From the settings."""
    indexed_countries: list[str] = field(default_factory=list)
    """From Geofabrik's index, which is often wrong."""


@dataclass(frozen=True)
class LoadRequest:
    region: str
    source_url: str
    obtain: Callable[[], Extract]
    kept: KeptTags
    folder: Path
    """The region's own folder for temporary files."""
    as_of: datetime | None = None
    corrects_date: bool = False
    """The file was loaded before under a wrong `as_of`."""
    area_relation: int | None = None


@dataclass(frozen=True)
class LoadResult:
    snapshot_id: str
    region: str
    completeness_status: str
    outcome: str
    """new, same, older or partial."""
    is_in_sequence: bool
    data_time: datetime
    counts: dict[str, int]
    kept_objects: int
    message: str
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Reading:
    """A file that was read to its end. Its kept objects are in the table `found`."""

    attempt: str
    region: str
    file: OsmFile
    time: datetime
    boundary: Boundary | None
    counts: dict[str, int]
    kept_objects: int
    kept_keys: list[str]
    watch_seq: int
    metadata: dict[str, Any]
    countries_seen: CountriesSeen | None
    area: areas.RelationOutline | None
    unreadable: list[Key]
    warnings: list[str]

    def result(self, snapshot_id: str, outcome: str, message: str, *, is_in_sequence: bool) -> LoadResult:
        status = "partial" if outcome == "partial" else "complete"
        return LoadResult(
            snapshot_id=snapshot_id,
            region=self.region,
            completeness_status=status,
            outcome=outcome,
            is_in_sequence=is_in_sequence,
            data_time=self.time,
            counts=self.counts,
            kept_objects=self.kept_objects,
            message=message,
            warnings=self.warnings,
        )


def load_extract(connection: Connection, request: LoadRequest) -> LoadResult:
    """Returns for a complete or a partial snapshot, and raises for a failed one."""
    with region_lock(connection, request.region):
        attempt = snapshots.begin_attempt(connection, request.region, request.source_url)
        try:
            result = _load(connection, request, attempt)
        except BaseException as error:
            known = _explained(error)
            reason = str(known) if known else f"The load was stopped ({first_line(error)}); load again."
            # If this fails too, the next load marks the attempt.
            with suppress(psycopg.Error):
                snapshots.record_failure(connection, attempt, reason)
            if known is None:
                raise
            raise type(known)(f"{reason} Nothing was counted.") from None
    for warning in result.warnings:
        log.warning(warning)
    return result


def accept_snapshot(connection: Connection, snapshot_id: str, by: str, reason: str | None) -> Snapshot:
    """A person's word that a partial snapshot is its whole region."""
    if (named := snapshots.by_id(connection, snapshot_id)) is None:
        raise WrongCall(f"There is no snapshot {snapshot_id}; `osmleads load osm` prints a partial one's id.")
    region = named.region_id
    with region_lock(connection, region), spans.merging(connection):
        snapshot = snapshots.by_id(connection, snapshot_id) or named
        if snapshot.completeness_status != "partial":
            raise Refused(
                f"Snapshot {snapshot_id} is {snapshot.completeness_status}, and only a partial one can be "
                f"accepted. Nothing was changed; `osmleads load osm {region}` loads a new one."
            )
        last = snapshots.newest(connection, region)
        overtaken = last and last.data_time >= snapshot.data_time
        newest = last if overtaken else snapshots.newest_partial(connection, region)
        if newest and newest.id != snapshot_id:
            raise Refused(
                f"Snapshot {snapshot_id} is not the newest of {region}. Nothing was changed; "
                f"go on with {newest.id}."
            )
        spans.fill_found_from_stage(connection, region, snapshot_id)
        # Its sightings count from now on.
        connection.execute("delete from raw.osm_late_sighting where snapshot_id = %s", [snapshot_id])
        snapshots.record(
            connection,
            snapshot_id,
            watch_seq=_advance(connection, region, snapshot_id, snapshot.data_time, snapshot.watch_seq),
            completeness_status="complete",
            is_in_sequence=True,
            validated_at=datetime.now(UTC),
            accepted_by=by,
            accepted_at=datetime.now(UTC),
            accepted_reason=reason,
        )
    return snapshot


def _load(connection: Connection, request: LoadRequest, attempt: str) -> LoadResult:
    region, extract = request.region, request.obtain()
    file = inspect_file(extract.path)
    validation.check_kind(file)
    sha256 = digest_of(file.path, "sha256")
    same = snapshots.first_of_file(connection, region, sha256)
    if request.corrects_date:
        validation.check_correction(file, region, same)
    is_redated = bool(same and request.as_of and not file.data_time and request.as_of != same.data_time)
    if is_redated and request.corrects_date:
        same = None
    time = same.data_time if same and not file.data_time else validation.data_time(file, request.as_of)
    snapshots.record(connection, attempt, data_time=time, file_sha256=sha256)
    last = snapshots.newest(connection, region)
    reading = _read(connection, request, attempt, extract, file, time, last)
    fault = None
    if same is None:
        validation.check_region(connection, file, region, extract.countries, extract.polygon, last)
        fault = validation.shortfall(file, reading.counts, last, bool(last and time < last.data_time))
    else:
        validation.check_region(connection, file, region, [], extract.polygon, None)
    if reading.countries_seen:
        reading.warnings.extend(validation.check_countries(reading.countries_seen, region, extract.countries))
    with spans.merging(connection):
        countries.store_placed(connection, is_newest=not fault and (last is None or time >= last.data_time))
        spans.note_unreadable(connection, attempt, time, reading.unreadable)
        if is_redated and same and request.as_of:
            _keep_first_date(connection, reading, same, request.as_of)
        elif is_redated:
            snapshots.mark_misdated(connection, region, sha256)
            # Read again, since its metadata may be the one that was marked.
            last = snapshots.newest(connection, region)
            reading.warnings.append(f"The file's earlier date no longer counts; plan {region} again.")
        if fault:
            result = _hold(connection, reading, fault, last)
        elif last is None or time > last.data_time:
            result = _take_newer(connection, reading)
        elif time == last.data_time:
            result = _take_again(connection, reading, last)
        else:
            result = _take_older(connection, reading, same, last)
        if reading.area:
            areas.store_outline(connection, result.snapshot_id, reading.area)
    return result


def _keep_first_date(connection: Connection, reading: _Reading, same: Snapshot, as_of: datetime) -> None:
    if as_of > same.data_time and not validation.is_in_the_future(as_of):
        spans.note_all_found(connection, same.id, as_of)
    reading.warnings.append(
        f"--as-of {as_of:%Y-%m-%d} is not used: this file is snapshot {same.id}, dated "
        f"{same.data_time:%Y-%m-%d}. If that date is wrong, load it again with --correct-date."
    )


def _read(
    connection: Connection,
    request: LoadRequest,
    attempt: str,
    extract: Extract,
    file: OsmFile,
    time: datetime,
    last: Snapshot | None,
) -> _Reading:
    log.info(f"Reading {file.path.name}, with data of {time:%Y-%m-%d}")
    watched = read_watched(connection)
    with _scratch(request.folder) as scratch:
        scan = Scan(file, request.kept, watched.ids, scratch, request.area_relation)
        noted = KeptObjects()
        with damage_reported(file.path), closing(scan.objects()) as objects:
            kept = spans.fill_found(connection, noted.passing(objects))
        edited = sorted(scan.additions.edited)
        unread = scan.unreadable + [(kind, number) for kind, number in edited if number > 0]
        if unread:
            spans.add_unreadable(connection, request.region, unread)
        placing, seen = countries.fill_placed(connection, request.region, scan.borders)
        with damage_reported(file.path):
            spans.fill_surrounded(connection, Surroundings(scan, noted, placing).of_each())
            area = scan.area_outline()
    warnings = []
    if scan.unreadable:
        warnings.append(_about_unread(scan.unreadable, "are not valid UTF-8 and were not read"))
    if edited:
        warnings.append(
            _about_unread(edited, "were not read: an editor's change or deletion was not uploaded")
        )
    earlier = last.extract_metadata_json.get("countries", []) if last else []
    metadata = {
        "file_name": file.path.name.encode(errors="replace").decode(),
        "format": file.format,
        "size_bytes": file.path.stat().st_size,
        "counts": scan.counts,
        "kept_objects": kept,
        "bbox": asdict(file.box) if file.box else None,
        "countries": extract.countries or (seen.main if seen else extract.indexed_countries or earlier),
        "countries_seen": asdict(seen) if seen else None,
        "unreadable_objects": len(scan.unreadable),
        "first_unreadable_objects": _names(scan.unreadable),
    }
    snapshots.record(
        connection, attempt, parser_completed_at=datetime.now(UTC), extract_metadata_json=metadata
    )
    if not any(scan.counts.values()):
        raise BadFile(file.path, "holds no objects: it ends after its header")
    return _Reading(
        attempt=attempt,
        region=request.region,
        file=file,
        time=time,
        boundary=extract.polygon or (boundary_of(file.box) if file.box else None),
        counts=scan.counts,
        kept_objects=kept,
        kept_keys=request.kept.keys,
        watch_seq=watched.seq,
        metadata=metadata,
        countries_seen=seen,
        area=area,
        unreadable=unread,
        warnings=warnings,
    )


def _names(objects: list[Key]) -> list[str]:
    return [f"{kind}/{number}" for kind, number in objects[:_TOLD_AT_MOST]]


def _about_unread(objects: list[Key], fault: str) -> str:
    more = f" and {len(objects) - _TOLD_AT_MOST:,} more" if len(objects) > _TOLD_AT_MOST else ""
    return (
        f"The tags of {', '.join(_names(objects))}{more} {fault}. Such an object "
        "keeps its earlier tags, if it has any, and does not count as missing."
    )


def _take_newer(connection: Connection, reading: _Reading) -> LoadResult:
    attempt = reading.attempt
    watch_seq = _advance(connection, reading.region, attempt, reading.time, reading.watch_seq)
    snapshots.record_boundary(connection, attempt, reading.boundary)
    _complete(connection, reading, {}, is_in_sequence=True, watch_seq=watch_seq, kept_keys=reading.kept_keys)
    message = (
        f"Snapshot {attempt} is complete, with data of {reading.time:%Y-%m-%d}: "
        f"{reading.kept_objects:,} of {sum(reading.counts.values()):,} objects are kept."
    )
    return reading.result(attempt, "new", message, is_in_sequence=True)


def _take_again(connection: Connection, reading: _Reading, last: Snapshot) -> LoadResult:
    spans.open_spans(connection, reading.region, last.id, last.data_time)
    snapshots.record(
        connection,
        last.id,
        watch_seq=max(last.watch_seq, watch_found(connection, reading.watch_seq)),
        kept_keys=sorted({*last.kept_keys, *reading.kept_keys}),
        extract_metadata_json=last.extract_metadata_json
        | {key: reading.metadata[key] for key in ("countries", "countries_seen")},
    )
    snapshots.record_boundary(connection, last.id, reading.boundary)
    message = (
        f"{reading.file.path.name} has the same data as snapshot {last.id}, of {last.data_time:%Y-%m-%d}. "
        "Its objects were read again; only a newer extract advances a missing count."
    )
    _complete(connection, reading, {"same_as": last.id, "note": message})
    return reading.result(last.id, "same", message, is_in_sequence=True)


def _take_older(
    connection: Connection, reading: _Reading, same: Snapshot | None, last: Snapshot
) -> LoadResult:
    snapshot_id = same.id if same else reading.attempt
    added = spans.add_first_sightings(connection, reading.region, snapshot_id, reading.time)
    spans.add_late_sightings(connection, reading.region, snapshot_id, reading.time)
    watch_seq = watch_found(connection, reading.watch_seq)
    snapshots.record_boundary(connection, reading.attempt, reading.boundary)
    message = (
        f"{reading.file.path.name}, of {reading.time:%Y-%m-%d}, is older than snapshot {last.id}. It added "
        f"earlier sightings of objects never seen ({added:,}); only a newer extract advances a missing count."
    )
    notes = {"note": message} | ({"same_as": same.id} if same else {})
    _complete(connection, reading, notes, watch_seq=watch_seq, kept_keys=reading.kept_keys)
    return reading.result(snapshot_id, "older", message, is_in_sequence=bool(same and same.is_in_sequence))


def _hold(connection: Connection, reading: _Reading, fault: str, last: Snapshot | None) -> LoadResult:
    attempt = reading.attempt
    message = f"Snapshot {attempt} is partial: {reading.file.path.name} {fault}. Nothing was counted. "
    message += "If the file was cut short, download it again"
    if last is None or reading.time > last.data_time:
        spans.stage(connection, reading.region, attempt, reading.time)
        message += f"; if it is the whole region, run `osmleads accept-snapshot {attempt} --by NAME`"
    spans.add_late_sightings(connection, reading.region, attempt, reading.time)
    snapshots.record_boundary(connection, attempt, reading.boundary)
    snapshots.record(
        connection,
        attempt,
        completeness_status="partial",
        failure_reason=f"{message}.",
        watch_seq=reading.watch_seq,
        kept_keys=reading.kept_keys,
    )
    return reading.result(attempt, "partial", f"{message}.", is_in_sequence=False)


def _advance(connection: Connection, region: str, snapshot_id: str, time: datetime, looked_up_to: int) -> int:
    """Makes `found` the region's newest state, and returns the snapshot's watch number."""
    if previous := snapshots.newest(connection, region):
        spans.close_spans(connection, previous)
    spans.open_spans(connection, region, snapshot_id, time)
    spans.settle_staged(connection, region, time)
    return watch_found(connection, looked_up_to)


def _complete(connection: Connection, reading: _Reading, notes: dict[str, str], **values: Any) -> None:
    snapshots.record(
        connection,
        reading.attempt,
        completeness_status="complete",
        validated_at=datetime.now(UTC),
        extract_metadata_json=reading.metadata | notes,
        **values,
    )


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for left_by_a_killed_load in folder.glob("scratch-*"):
        shutil.rmtree(left_by_a_killed_load, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=folder) as scratch:
        yield Path(scratch)


def _explained(error: BaseException) -> OsmleadsError | None:
    if isinstance(error, Refused):
        return Refused(str(error))
    if isinstance(error, WrongCall):
        return WrongCall(str(error))
    if isinstance(error, OsmleadsError):
        return Failed(str(error))
    if isinstance(error, psycopg.errors.DiskFull):
        return Failed(f"The sidecar's disk is full ({first_line(error)}); free some space and load again.")
    if isinstance(error, psycopg.OperationalError):
        return Failed(f"PostgreSQL stopped the load ({first_line(error)}); mend that and load again.")
    if isinstance(error, OSError) and is_for_lack_of_room(error):
        return disk_is_full(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return Failed(f"{place}{error.strerror or error}; mend that and load again.")
    return None
