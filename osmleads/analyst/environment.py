"""What a bare `dbt` needs: a role that cannot reach a plan, a prefix of its own, and the project."""

import getpass
import logging
import os
import re
import shutil
import tempfile
from pathlib import Path

from osmleads.config.workspace import Workspace
from osmleads.dbt.rules import shipped_project
from osmleads.dbt.runner import PREFIX, dbt_variables
from osmleads_core.sidecar.connection import Connection, connect, parse_dsn, scalar
from osmleads_core.sidecar.errors import Failed, Refused, WrongCall
from osmleads_core.sidecar.server import ANALYST, EmbeddedServer
from osmleads_core.statements import statement

# PostgreSQL cuts a name at 63 bytes, and `_r_<region>` may take 33.
PREFIX_LENGTH = 30
_COPIES = ".osmleads/dbt"

log = logging.getLogger("osmleads")


def development_prefix(chosen: str | None = None) -> str:
    if chosen is None:
        return f"dev_{re.sub('[^a-z0-9]+', '_', _user_name().lower()).strip('_') or 'user'}"[:PREFIX_LENGTH]
    if not re.fullmatch(r"[a-z][a-z0-9_]*", chosen) or len(chosen) > PREFIX_LENGTH:
        raise WrongCall(
            f"A prefix is up to {PREFIX_LENGTH} lower-case letters, digits and _, such as dev_ada."
        )
    if chosen.partition("_")[0] in (PREFIX, "pg"):
        raise WrongCall(f"The prefix {chosen} is reserved; choose one such as dev_ada.")
    return chosen


def analyst_dsn(workspace: Workspace) -> str:
    """On an external server the owner's DSN is never read, so an analyst need not have it."""
    sidecar = workspace.settings.sidecar
    if workspace.is_embedded:
        workspace.connect().close()
        return EmbeddedServer(sidecar.dir).dsn(user=ANALYST)
    if not sidecar.has_secret("analyst_dsn"):
        raise WrongCall(
            "A development build needs a role that can only read the sidecar; add analyst_dsn_env or "
            "analyst_dsn_file to [sidecar]. docs/guide/production.md has the role's SQL."
        )
    dsn = sidecar.secret("analyst_dsn", "[sidecar]")
    parse_dsn(dsn, "the analyst in [sidecar]")
    return dsn


def dbt_environment(workspace: Workspace, prefix: str) -> dict[str, str]:
    dsn = analyst_dsn(workspace)
    with connect(dsn) as connection:
        check_rights(connection)
    variables = dbt_variables(dsn, prefix, workspace.settings.sidecar.threads)
    # Exported, it would send every other connection of this shell to the sidecar's host.
    if address := variables.pop("PGHOSTADDR", None):
        variables["OSMLEADS_DBT_HOST"] = address
    if password := parse_dsn(dsn).get("password"):
        variables["PGPASSFILE"] = str(_write_passfile(workspace, variables, password))
    project = project_folder(workspace)
    if project.is_relative_to(workspace.folder / _COPIES):
        _copy_rules(workspace, project)
    # dbt cannot tell that a changed rule has outdated the caches.
    return variables | {
        "DBT_PROJECT_DIR": str(project),
        "DBT_PROFILES_DIR": str(shipped_project()),
        "DBT_FULL_REFRESH": "true",
    }


def check_rights(connection: Connection) -> None:
    [rights] = connection.execute(statement(__file__, "rights"), {"prefix": f"{PREFIX}_"})
    role = scalar(connection, "select quote_ident(%s)", [rights["role"]])
    if not rights["tables"]:
        raise Failed("The analyst's DSN leads to an empty database; correct it, or run `osmleads load noco`.")
    if rights["writable"]:
        raise Refused(
            f"The role {role} could change {rights['writable']}, so an experiment could reach a plan; "
            "name a role that can only read as the analyst in [sidecar]."
        )
    if rights["unreadable"]:
        raise Failed(
            f"The role {role} cannot read {rights['unreadable']}; as the sidecar's owner, run: "
            f"{analyst_grants(role)}"
        )
    if not rights["may_build"]:
        raise Failed(f"The role {role} cannot create its schemas; grant it CREATE on the sidecar's database.")


def analyst_grants(quoted_role: str) -> str:
    return (
        f"grant usage on schema raw, ledger to {quoted_role}; "
        f"grant select on all tables in schema raw, ledger to {quoted_role}; "
        f"alter default privileges in schema raw, ledger grant select on tables to {quoted_role};"
    )


def _user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container's uid need not have a name.
        return str(os.getuid())


def _write_passfile(workspace: Workspace, variables: dict[str, str], password: str) -> Path:
    host, *login = (variables[f"OSMLEADS_DBT_{part}"] for part in ("HOST", "PORT", "DATABASE", "USER"))
    # libpq looks its default socket folder up as localhost.
    hosts = [host, "localhost"] if host.startswith("/") else [host]
    lines = [":".join(re.sub(r"[\\:]", r"\\\g<0>", part) for part in (h, *login, password)) for h in hosts]
    path = workspace.folder / ".osmleads" / f"analyst-{os.getuid()}.pgpass"
    path.parent.mkdir(exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write("\n".join([*lines, ""]))
    return Path(draft).replace(path)


def project_folder(workspace: Workspace) -> Path:
    """The files that the analyst edits, where they are the whole of the rules; else a copy."""
    project = workspace.settings.dbt_project or shipped_project()
    seeds = workspace.folder / "seeds"
    has_own_seeds = seeds.resolve() != (project / "seeds").resolve() and any(
        path.suffix.lower() == ".csv" for path in seeds.rglob("*")
    )
    is_installed = workspace.settings.dbt_project is None and not (project / "pyproject.toml").exists()
    return (
        workspace.folder / _COPIES / workspace.rules.folder.name if has_own_seeds or is_installed else project
    )


def _copy_rules(workspace: Workspace, copy: Path) -> None:
    """dbt must not run in the cached copy itself: plans trust that one to match its hash."""
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=copy.parent))
        shutil.copytree(workspace.rules.folder, draft, dirs_exist_ok=True)
        draft.rename(copy)
    log.info("dbt will read a copy of the rules; after you edit a seed or a model, run this again")
