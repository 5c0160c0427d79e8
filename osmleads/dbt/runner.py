"""Runs dbt in this process, against the sidecar, under the prefix that only osmleads uses."""

import gc
import hashlib
import importlib
import json
import logging
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from osmleads.config.workspace import Workspace
from osmleads.dbt.rule_hashes import hash_of_lead_rules
from osmleads.dbt.rules import shipped_project, target_folder
from osmleads_core.sidecar.connection import connect, first_line, parse_dsn, scalar
from osmleads_core.sidecar.errors import Failed, Refused

PREFIX = "ops"
SHARED_SCHEMA = f"{PREFIX}_shared"
# The region of a project that is parsed without one; see macros/schemas.sql.
NO_REGION = "none"

# What a DSN can say and profiles.yml does not; libpq reads it from these variables.
_LIBPQ_VARIABLES = {
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcert": "PGSSLCERT",
    "sslkey": "PGSSLKEY",
    "passfile": "PGPASSFILE",
    "hostaddr": "PGHOSTADDR",
    "options": "PGOPTIONS",
}

log = logging.getLogger("osmleads")


def region_schema(region: str, prefix: str = PREFIX) -> str:
    return f"{prefix}_r_{region.replace('-', '_')}"


def dbt_variables(dsn: str, prefix: str, threads: int) -> dict[str, str]:
    """The environment that profiles.yml reads, without the password."""
    with connect(dsn) as connection:
        info = connection.info
        # dbt connects by this name, and also writes it before every table.
        if (name := scalar(connection, "select current_database()")) != info.dbname:
            raise Refused(
                f"A pooler offers the sidecar's database as {info.dbname}, but its name is {name}; "
                "use that name in the pooler and in the DSN."
            )
        variables = {
            "OSMLEADS_DBT_HOST": info.host,
            "OSMLEADS_DBT_PORT": str(info.port),
            "OSMLEADS_DBT_USER": info.user,
            "OSMLEADS_DBT_DATABASE": info.dbname,
        }
    parts = parse_dsn(dsn)
    variables |= {variable: parts[key] for key, variable in _LIBPQ_VARIABLES.items() if key in parts}
    if prefix == PREFIX:
        # Without it macros/schemas.sql refuses this prefix.
        variables["OSMLEADS_DBT_RUNNER"] = "osmleads"
    return variables | {"OSMLEADS_DBT_PREFIX": prefix, "OSMLEADS_DBT_THREADS": str(threads)}


def dbt_build(
    workspace: Workspace, select: Sequence[str], variables: Mapping[str, Any] | None = None
) -> None:
    """Builds the selection, and runs the tests that its data can fail. The others are for CI and analysts."""
    command = ["build", "--select", *select, "--indirect-selection", "buildable"]
    command += ["--exclude", "test_name:grain", "--exclude-resource-type", "unit_test"]
    results = _invoke(workspace, command, variables or {}).results
    for result in results:
        if result.status == "error":
            raise Failed(
                f"dbt could not build {result.node.name}, and nothing was recorded: {_cause(result)}"
            )
    if failed := [result for result in results if result.status == "fail"]:
        tests = "; ".join(_failed_test(result) for result in failed)
        raise Refused(f"A data test failed, so nothing was recorded: {tests}")


@contextmanager
def importing_dbt() -> Iterator[None]:
    """For work that waits on a database before it builds: the import takes seconds."""
    importer = threading.Thread(target=importlib.import_module, args=["dbt.cli.main"], daemon=True)
    importer.start()
    yield
    importer.join()


def _cause(result: Any) -> str:
    """On one line, without dbt's trail of macros. A broken contract's table of columns keeps its lines."""
    lines = [line.strip() for line in str(result.message).partition("compiled code at")[0].splitlines()]
    words = " ".join(line for line in lines if not line.startswith(("|", "> "))).split()
    return "\n".join([" ".join(words), *(line for line in lines if line.startswith("|"))])


def _failed_test(result: Any) -> str:
    remedy = " ".join(result.node.description.split())
    return f"{result.node.name} ({result.failures} rows). {remedy}".strip()


def lead_rules_hash(workspace: Workspace) -> str:
    return hash_of_lead_rules(_invoke(workspace, ["parse"], {}))


def _invoke(workspace: Workspace, command: list[str], variables: Mapping[str, Any]) -> Any:
    from dbt.cli.main import dbtRunner

    dsn, rules = workspace.sidecar_dsn(), workspace.rules
    environment = dbt_variables(dsn, PREFIX, workspace.settings.sidecar.threads)
    secret = {"DBT_ENV_SECRET_OSMLEADS_PASSWORD": parse_dsn(dsn).get("password", "")}
    # dbt parses everything again, for seconds, when the database or a variable differs from its last run there.
    target = (
        target_folder(rules.folder) / hashlib.sha256(repr([environment, variables]).encode()).hexdigest()[:16]
    )
    options = ["--project-dir", str(rules.folder), "--profiles-dir", str(shipped_project())]
    options += [
        "--target-path",
        str(target),
        "--log-path",
        str(target),
        "--no-write-json",
        "--no-version-check",
    ]
    options += ["--log-level", "none", "--log-level-file", "none", "--vars", json.dumps(variables)]
    options += ["--no-send-anonymous-usage-stats"]
    with _environment(environment | secret), _rare_garbage_collection():
        return _result(dbtRunner(callbacks=[_log_progress]).invoke([*command, *options]))


def _result(outcome: Any) -> Any:
    if isinstance(outcome.exception, KeyboardInterrupt):
        raise outcome.exception
    if outcome.exception is not None or outcome.result is None:
        cause = " ".join(str(outcome.exception).split()) or first_line(outcome.exception)
        raise Failed(f"dbt could not run, and nothing was recorded: {cause}")
    return outcome.result


def _log_progress(event: Any) -> None:
    if event.info.name == "LogModelResult":
        step = event.data
        # Only what took long enough to be waited for is worth a line.
        level = logging.INFO if step.execution_time >= 2 else logging.DEBUG
        log.log(
            level,
            "Built %s (%d of %d) in %.0f s",
            step.node_info.node_name,
            step.index,
            step.total,
            step.execution_time,
            extra={"fields": {"step": step.index, "steps": step.total}},
        )


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    # An analyst's own DBT_ variables must not steer a plan.
    for name in [name for name in before if name.startswith("DBT_")]:
        del os.environ[name]
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """dbt makes millions of small objects, and Python would spend a quarter of the build scanning them."""
    before = gc.get_threshold()
    gc.set_threshold(50_000, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)
