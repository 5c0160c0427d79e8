"""Shows the sidecar's `reports` schema in the sandbox's NocoDB, read-only, beside the lead table."""

import logging
import time

import httpx

from osmleads.config.workspace import Workspace
from osmleads.reports.schema import REPORTS_SCHEMA, ensure_reports
from osmleads.sandbox.client import call
from osmleads.sandbox.state import Sandbox
from osmleads_core.sidecar.errors import Failed, OsmleadsError
from osmleads_core.sidecar.server import DATABASE, DEFAULT_PORT, REPORTS_READER

TITLE = "OSM reports"
WAIT_SECONDS = 120

log = logging.getLogger("osmleads")


def show_reports(sandbox: Sandbox) -> None:
    """The settings are the user's by now, and a mistake in them must not keep the sandbox down."""
    socket_dir = str(sandbox.sidecar.socket_dir)
    if sandbox.reports_socket_dir == socket_dir:
        return
    try:
        workspace = Workspace(sandbox.config)
        if not workspace.is_embedded or workspace.settings.sidecar.dir != sandbox.sidecar.dir:
            return
        with workspace.connect() as connection:
            ensure_reports(workspace, connection)
        add_source(sandbox, TITLE, {"host": socket_dir, "port": DEFAULT_PORT})
    except OsmleadsError as error:
        log.warning("NocoDB does not show the reports; the next `sandbox up` tries again. %s", error)
        return
    sandbox.reports_socket_dir = socket_dir
    sandbox.save()


def add_source(sandbox: Sandbox, title: str, server: dict[str, str | int]) -> None:
    login = server | {"user": REPORTS_READER, "database": DATABASE}
    config = {"client": "pg", "connection": login}
    integration = {"title": title, "type": "database", "sub_type": "pg", "config": config}
    base, integrations = f"/api/v2/meta/bases/{sandbox.noco_base_id}", "/api/v2/meta/integrations"
    headers = {"xc-token": sandbox.person_token}
    with httpx.Client(base_url=sandbox.noco_url, headers=headers, timeout=120, trust_env=False) as http:
        for source in call(http, "GET", f"{base}/sources")["list"]:
            # A moved sandbox has another socket.
            if source["alias"] == title:
                call(http, "PATCH", f"{integrations}/{source['fk_integration_id']}", json=integration)
                return
        source = {
            "alias": title,
            "type": "pg",
            "fk_integration_id": call(http, "POST", integrations, json=integration)["id"],
            # NocoDB ignores a schema that only the integration names.
            "config": {"client": "pg", "searchPath": [REPORTS_SCHEMA]},
            "is_data_readonly": True,
            "is_schema_readonly": True,
            "inflection_column": "none",
            "inflection_table": "none",
        }
        call(http, "POST", f"{base}/sources", json=source)
        # NocoDB reads the views in the background.
        deadline = time.monotonic() + WAIT_SECONDS
        while not any(
            table["title"] == "region_months" for table in call(http, "GET", f"{base}/tables")["list"]
        ):
            if time.monotonic() > deadline:
                raise Failed(f"NocoDB did not read the views; see {sandbox.noco_process.log}.")
            time.sleep(0.2)
