"""Names the backups that `month` makes, and removes the oldest of them."""

import hashlib
import os
import re
from datetime import UTC, datetime
from pathlib import Path

from osmleads.config.workspace import Workspace
from osmleads_core.sidecar.connection import scalar


def next_backup(workspace: Workspace, folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"month-{datetime.now(UTC):%Y-%m-%dT%H%M%S}Z-{_mark(workspace)}.dump"


def remove_old_backups(newest: Path, keep: int) -> list[Path]:
    """Those with the mark of `newest`. It counts as one of those to keep, whatever the clock said before."""
    mark = newest.stem.rpartition("-")[2]
    own = re.compile(rf"month-[0-9-]{{10}}T[0-9]{{6}}Z-{mark}\.dump")
    earlier = [path for path in newest.parent.iterdir() if own.fullmatch(path.name) and path != newest]
    old = sorted(earlier, reverse=True)[keep - 1 :]
    for path in old:
        path.unlink()
    return old


def _mark(workspace: Workspace) -> str:
    """Several installations may back up into one folder, and a new ledger must not push out a lost one's backups."""
    with workspace.connect() as connection:
        first_run = scalar(connection, "select run_id from ledger.plan order by id limit 1")
    installation = f"{workspace.path.resolve()} {workspace.settings.noco.table_id} {first_run}"
    return hashlib.sha256(os.fsencode(installation)).hexdigest()[:8]
