"""A sidecar's lasting schemas as one pg_dump archive, and back."""

import logging
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from psycopg import sql
from psycopg.conninfo import make_conninfo

from osmleads.analyst.environment import analyst_grants
from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import PREFIX
from osmleads.reports.schema import ensure_reports
from osmleads_core.sidecar import conda
from osmleads_core.sidecar.account import programs_cache
from osmleads_core.sidecar.connection import Connection, connect, parse_dsn, scalar
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_core.sidecar.locks import migration_lock, snapshot_lock
from osmleads_core.sidecar.server import ANALYST, EmbeddedServer

SCHEMAS = ("raw", "ledger", "migrations")
# Any command writes these, so they do not show that a sidecar is in use.
_COPIES_OF_SETTINGS = ["setting", "region_setting"]

log = logging.getLogger("osmleads")


def back_up(workspace: Workspace, file: Path) -> dict[str, Any]:
    if file.exists() or file.is_symlink():
        raise Refused(f"{file} exists, and was left as it is; name a new file.")
    if not file.parent.is_dir():
        raise WrongCall(f"There is no folder {file.parent}; make it, or name another file.")
    # Not `workspace.connect()`: a backup before an upgrade must not be the command that migrates.
    dsn = workspace.sidecar_dsn()
    with connect(dsn) as connection, tempfile.NamedTemporaryFile(dir=file.parent, prefix=".backup-") as draft:
        if _table_in_use(connection) is None:
            raise Refused(
                "The sidecar is empty, so no backup was made; check that these are the right settings."
            )
        log.info("Writing the backup")
        options = ["--format=custom", f"--file={draft.name}", *(f"--schema={schema}" for schema in SCHEMAS)]
        _run(connection, "pg_dump", options, dsn, "No backup was made")
        Path(draft.name).replace(file)
        Path(draft.name).touch()
        return {"file": str(file), "bytes": file.stat().st_size, **_contents(connection)}


def restore(workspace: Workspace, file: Path) -> dict[str, Any]:
    if not file.is_file():
        raise WrongCall(f"There is no file {file}; name one that `osmleads sidecar backup` wrote.")
    dsn = workspace.sidecar_dsn()
    with connect(dsn) as connection, snapshot_lock(connection), migration_lock(connection):
        if table := _table_in_use(connection):
            raise Refused(
                f"The sidecar is in use ({table} has rows), so nothing was restored; "
                "point [sidecar] at a new folder or an empty database."
            )
        listing = _run(connection, "pg_restore", ["--list", str(file)], None, f"{file} cannot be restored")
        if " TABLE DATA ledger write_journal " not in listing:
            raise WrongCall(f"{file} holds no sidecar; name a file that `osmleads sidecar backup` wrote.")
        _drop_empty_schemas(connection)
        log.info("Restoring the backup")
        options = ["--single-transaction", "--no-owner", "--no-privileges", str(file)]
        _run(connection, "pg_restore", options, dsn, "Nothing was restored")
        if scalar(connection, "select to_regrole(%s)", [ANALYST]):
            connection.execute(analyst_grants(ANALYST))
        for table in _tables(connection):
            connection.execute(f"analyze {table}")
    with workspace.connect() as connection:
        ensure_reports(workspace, connection)
        return {"file": str(file), **_contents(connection)}


def stop_embedded(workspace: Workspace) -> bool:
    """Returns whether it was running."""
    if not workspace.is_embedded:
        raise WrongCall("The settings name an external sidecar, which osmleads neither starts nor stops.")
    server = EmbeddedServer(workspace.settings.sidecar.dir)
    if not server.is_running():
        return False
    if server.is_at_work():
        raise Refused("Another osmleads is at work, so the sidecar runs on; try again when it has ended.")
    server.stop()
    return True


def _contents(connection: Connection) -> dict[str, int]:
    return connection.execute(
        """
        select
            (select count(*) from ledger.plan) as plans,
            (select count(*) from ledger.noco_lead_mapping where active) as mapped_leads
        """
    ).fetchall()[0]


def _tables(connection: Connection) -> list[str]:
    rows = connection.execute(
        "select format('%%I.%%I', schemaname, tablename) as name from pg_tables "
        "where schemaname in ('raw', 'ledger') and tablename <> all(%s) order by 1",
        [_COPIES_OF_SETTINGS],
    )
    return [row["name"] for row in rows]


def _table_in_use(connection: Connection) -> str | None:
    in_use = (
        name for name in _tables(connection) if scalar(connection, f"select exists (select from {name})")
    )
    return next(in_use, None)


def _drop_empty_schemas(connection: Connection) -> None:
    """`status` or `doctor` may have migrated the new sidecar already. A schema that is not ours stays."""
    if scalar(connection, "select to_regclass('migrations._yoyo_migration')") is None:
        return
    rows = connection.execute(
        "select nspname from pg_namespace where nspname = any(%s) or nspname ~ %s",
        [list(SCHEMAS), f"^{PREFIX}_(shared$|r_)"],
    )
    schemas = sql.SQL(", ").join(sql.Identifier(row["nspname"]) for row in rows)
    connection.execute(sql.SQL("drop schema {} cascade").format(schemas))


def _run(connection: Connection, program: str, options: list[str], dsn: str | None, failure: str) -> str:
    # Of the server's own version: a later pg_restore sends settings that an earlier server refuses.
    major = connection.info.server_version // 10_000
    prefix = conda.install(f"postgresql-{major}", [f"postgresql={major}"], cache=programs_cache())
    environment = dict(os.environ)
    if dsn:
        # Anyone on the machine can read a command line.
        parts = parse_dsn(dsn)
        environment |= {"PGPASSWORD": parts.pop("password")} if "password" in parts else {}
        options = ["--no-password", f"--dbname={make_conninfo(**parts)}", *options]
    ran = subprocess.run(
        [prefix / "bin" / program, *options],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if ran.returncode:
        cause = ran.stderr.strip().partition("\n")[0].removeprefix(f"{program}: error: ")
        raise Failed(f"{failure} ({cause or f'{program} was stopped'}); mend that and run the command again.")
    return ran.stdout
