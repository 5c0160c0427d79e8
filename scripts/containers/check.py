"""Builds the images, and takes the compose file's services from a first deploy through a month.

sudo python -m scripts.containers.check [--extract FILE]   Needs buildah and debootstrap, but no Docker engine.
"""

import json
import os
import secrets
import shutil
import socket
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click
import httpx
import psycopg
import tomlkit

from osmleads import sandbox as sandboxes
from osmleads.demo.extracts import write_extract
from osmleads.demo.town import BOX, objects_of
from osmleads.sandbox.client import call
from osmleads.sandbox.reports_source import add_source
from osmleads_core.sidecar import conda
from scripts.containers.images import REPOSITORY, Buildah, build_images, run
from scripts.containers.services import Service, require, wait_until
from tests.support._serving import serving
from tests.support.geofabrik import Geofabrik

MONACO = REPOSITORY.parent / "shared" / "data" / "osm" / "monaco-2026-07-10.osm.pbf"
PUBLIC_HOST = "leads.example.org"
ODD = " '\"\\$x@:/#%41?&=,é"


@click.command()
@click.option("--extract", type=click.Path(exists=True, path_type=Path), help="An extract of Monaco.")
def main(extract: Path | None) -> None:
    if os.geteuid() or not (shutil.which("buildah") and shutil.which("debootstrap")):
        raise click.ClickException("This needs root, and `apt-get install buildah debootstrap`.")
    with tempfile.TemporaryDirectory(prefix="osmleads-containers-") as name:
        folder = Path(name)
        click.echo("containers: building the images")
        buildah, started = Buildah(folder), time.monotonic()
        build_images(buildah)
        click.echo(f"containers: built in {time.monotonic() - started:.0f} s")
        check(buildah, extract or (MONACO if MONACO.exists() else _invented_town(folder)))
        click.echo(f"containers: all is so, after {time.monotonic() - started:.0f} s")


def _invented_town(folder: Path) -> Path:
    click.echo("containers: there is no real extract (--extract), so the demo's town stands in")
    file = folder / "town.osm.pbf"
    write_extract(file, objects_of(0).values(), datetime.now(UTC), BOX, filler=3000)
    return file


def check(buildah: Buildah, extract: Path) -> None:
    with ExitStack() as stack:
        stack.callback(sandboxes.down, buildah.folder / "sandbox")
        sandbox = sandboxes.up(buildah.folder / "sandbox")
        mirror = stack.enter_context(serving(Geofabrik()))
        mirror.list_region("europe/monaco", countries=["MC"])
        mirror.publish("europe/monaco", extract)
        deployment = Deployment(buildah, sandbox)
        for service in deployment.services:
            stack.callback(service.kill)
        try:
            deployment.come_up_without_settings()
            deployment.set_up(mirror.url)
            deployment.run_a_month_across_a_redeploy()
            deployment.apply_a_click()
            deployment.stop_while_applying()
            deployment.read_the_reports()
            deployment.run_a_month_from_outside()
            deployment.lose_the_sidecar()
            deployment.restore()
            deployment.go_down()
        except Exception:
            for service in deployment.services:
                if service.log.exists():
                    click.echo(f"--- {service.name}\n{service.log.read_text()[-3000:]}", err=True)
            raise


class Deployment:
    def __init__(self, buildah: Buildah, sandbox: sandboxes.Sandbox) -> None:
        self.sandbox, self.data = sandbox, buildah.folder / "volumes" / "data"
        self.database_port, self.page_port = _free_port(), _free_port()
        self.variables = {
            "SERVICE_PASSWORD_SIDECAR": f"a{ODD}{secrets.token_hex(16)}",
            "SERVICE_PASSWORD_REPORTS": f"b{ODD}{secrets.token_hex(16)}",
            "SERVICE_PASSWORD_64_PROXY": secrets.token_hex(32),
            "OSMLEADS_READ_DSN": sandbox.noco_read_dsn,
            "OSMLEADS_NOCO_TOKEN": sandbox.writer_token,
            "OSMLEADS_PUBLIC_URL": f"https://{PUBLIC_HOST}",
            "OSMLEADS_SIGN_IN_URL": "http://oauth2-proxy:4180/",
            "OSMLEADS_GRACE_MINUTES": "0",
            "OSMLEADS_SIDECAR_HOST": "127.0.0.1",
        }
        defined = self._read_compose_file()
        self.services = [Service(buildah, name, defined[name]) for name in ("sidecar", "worker", "review")]
        self.sidecar, self.worker, self.review = self.services
        for service in self.services:
            service.environment["PGPORT"] = str(self.database_port)

    def _read_compose_file(self) -> dict[str, Any]:
        compose = conda.install("docker-compose", ["docker-compose"]) / "bin" / "docker-compose"
        file = f"--file={REPOSITORY}/docker-compose.yaml"
        printed = run(
            compose, file, "--env-file=/dev/null", "config", "--format=json", environment=self.variables
        )
        defined: dict[str, Any] = json.loads(printed.replace("$$", "$"))["services"]
        # The services share this machine's network, where port 8000 may be someone else's.
        for part in (defined["review"]["command"], defined["review"]["healthcheck"]["test"]):
            part[-1] = part[-1].replace("8000", str(self.page_port))
        require(
            not any("ports" in service for service in defined.values()),
            "docker-compose accepts the file, which publishes no port",
        )
        holders = [name for name in defined if self.sandbox.writer_token in json.dumps(defined[name])]
        require(holders == ["worker"], "only the worker is given the token")
        return defined

    def come_up_without_settings(self) -> None:
        for service in self.services:
            service.start()
            wait_until(service.is_healthy, f"{service.name} is healthy before there are settings")
        wait_until(self.review.processes, "review waits")
        users = {service.name: service.processes()[0].uids().effective for service in self.services}
        require(all(users.values()), f"none runs as root: {users}")
        require(
            not self._ask("select rolsuper from pg_roles where rolname = user"), "osmleads is no superuser"
        )
        require(not self.review.succeeds("touch", "/data/x"), "review cannot write to the settings' volume")

    def set_up(self, mirror_url: str) -> None:
        self.worker.execute("osmleads", "init", "--url", self.sandbox.noco_url)
        self._configure(geofabrik={"base_url": mirror_url})
        self.worker.execute("osmleads", "region", "add", "europe/monaco", "--profile", "luxeillum")
        require(
            self.worker.succeeds("osmleads", "doctor"),
            "`init`, `region add` and `doctor` pass in the worker's terminal",
        )
        wait_until(lambda: self._has_logged("The next month is due"), "the worker takes up the settings")
        wait_until(self.review.is_healthy, "review takes them up and answers /healthz")

    def run_a_month_across_a_redeploy(self) -> None:
        self.worker.stop()
        due = datetime.now(UTC) + timedelta(seconds=70)
        self.worker.environment["OSMLEADS_SCHEDULE"] = f"{due.minute} {due.hour} * * *"
        self.worker.start()
        wait_until(lambda: self._has_logged("monaco: "), "a month starts on its schedule", 600)
        self.worker.stop()
        require(self._has_logged("The month was interrupted"), "that cuts the month off")
        self.worker.take_from_file("OSMLEADS_NOCO_TOKEN")
        self.worker.take_from_file("OSMLEADS_SIDECAR_PASSWORD")
        self.worker.start()
        wait_until(
            lambda: self._has_logged("The month is done") or self._has_logged("The month failed"),
            "the next start, with its secrets in files, takes it up",
            600,
        )
        month = json.loads((self.data / ".osmleads" / "last-month.json").read_text())
        require(month["failed"] == [], f"no step fails, and {self._count_creates()} creates are planned")
        require(
            any((self.data / "backups").glob("month-*.dump")) and not self._has_logged("Installing"),
            "the backup is on the volume, and pg_dump was not downloaded",
        )

    def apply_a_click(self) -> None:
        action = self._ask("select min(id) from ledger.action where kind = 'create'")
        url = f"http://127.0.0.1:{self.page_port}/api/decisions"
        click_on = {"decisions": [{"table": "action", "id": action, "seen": 0, "answer": "accept"}]}
        headers = {
            "Host": PUBLIC_HOST,
            "Origin": f"https://{PUBLIC_HOST}",
            "X-Auth-Request-Email": "ann@example.org",
        }
        with httpx.Client(headers=headers, trust_env=False, timeout=60) as http:
            require(
                http.post(url, json=click_on).status_code == 403, "the page refuses whoever is not the proxy"
            )
            # As Traefik would, by the service's label.
            label, secret = next(
                each for each in self.review.definition["labels"].items() if "custom" in each[0]
            )
            http.post(url, json=click_on, headers={label.rpartition(".")[2]: secret}).raise_for_status()
        wait_until(
            lambda: len(self._leads()) == 1, "the worker writes to NocoDB what was approved on the page"
        )

    def stop_while_applying(self) -> None:
        # Slowly, so that the signal finds the apply at work.
        self._configure(writer={"create_batch": 2, "requests_per_second": 0.5})
        self.worker.execute("osmleads", "approve", "--all", "--by", "Ann", "--kind", "create")
        wait_until(lambda: len(self._leads()) > 2, "it starts on what was approved in the terminal")
        self.worker.stop()
        written, creates = len(self._leads()), self._count_creates()
        states = "select array_agg(outcome) from ledger.action_state where outcome is not null"
        require(
            written < creates and self._ask(states) == ["applied"] * written,
            f"it finishes its batch: {written} of {creates} are written, and none is in doubt",
        )
        self._configure(writer={})
        self.worker.start()
        left = "select count(*) from ledger.action_state where outcome is distinct from 'applied'"
        wait_until(lambda: self._ask(left) == 0, "the next start writes the rest", 600)
        leads = self._leads()
        require(len(leads) == len(set(leads)) == creates, f"the table has each of the {creates} leads once")

    def read_the_reports(self) -> None:
        title, password = "Reports over TCP", self.variables["SERVICE_PASSWORD_REPORTS"]
        add_source(
            self.sandbox, title, {"host": "127.0.0.1", "port": self.database_port, "password": password}
        )
        http, base = self.sandbox.client(self.sandbox.person_token).http, self.sandbox.noco_base_id

        def new_leads() -> list[int]:
            sources = call(http, "GET", f"/api/v2/meta/bases/{base}/sources")["list"]
            ours = [source["id"] for source in sources if source["alias"] == title]
            # NocoDB is still reading the views' columns when it first lists them.
            return [
                int(row.get("new_leads", 0))
                for table in call(http, "GET", f"/api/v2/meta/bases/{base}/tables")["list"]
                if table["source_id"] in ours and table["table_name"] == "region_months"
                for row in call(http, "GET", f"/api/v2/tables/{table['id']}/records")["list"]
            ]

        wait_until(lambda: new_leads() == [self._count_creates()], "NocoDB reads them in `reports`, over TCP")
        may_read = "select has_schema_privilege('osmleads_reports', %s, 'usage')"
        require(
            not any(self._ask(may_read, [schema]) for schema in ("raw", "ledger")),
            "its login can read neither `raw` nor `ledger`",
        )

    def run_a_month_from_outside(self) -> None:
        month = json.loads(
            self.worker.execute("flock", ".osmleads/worker.lock", "osmleads", "month", "--json")
        )
        require(month["failed"] == [], "another scheduler can run a month under `flock`")

    def restore(self) -> None:
        self.sidecar.execute("dropdb", "--force", "osmleads")
        self.sidecar.stop()
        self.sidecar.start()
        wait_until(self.sidecar.is_healthy, "the sidecar starts empty")
        newest = max((self.data / "backups").iterdir()).relative_to(self.data)
        restored = json.loads(self.worker.execute("osmleads", "sidecar", "restore", str(newest), "--json"))
        require(restored["mapped_leads"] == len(self._leads()), "a restore brings every lead's mapping back")

    def lose_the_sidecar(self) -> None:
        self.sidecar.stop()
        for service in self.services:
            wait_until(service.is_unhealthy, f"without the sidecar, {service.name} is unhealthy")
        self.sidecar.environment["OSMLEADS_REPORTS_PASSWORD"] = changed = secrets.token_hex(16)
        self.sidecar.take_from_file("OSMLEADS_SIDECAR_PASSWORD")
        self.sidecar.start()
        for service in self.services:
            wait_until(service.is_healthy, f"with the sidecar back, {service.name} is healthy")
        months = self._ask("select count(*) from reports.region_months", login=("osmleads_reports", changed))
        require(months == 1, "the data is still there, and a changed password has taken effect")

    def go_down(self) -> None:
        for service in reversed(self.services):
            service.stop()
        logs = "".join(service.log.read_text() for service in self.services)
        hidden = [
            value[-32:] for name, value in self.variables.items() if "PASSWORD" in name or "TOKEN" in name
        ]
        require(not any(secret in logs for secret in hidden), "no log holds a secret")

    def _configure(self, **sections: object) -> None:
        file = self.data / "osmleads.toml"
        file.write_text(tomlkit.dumps(tomlkit.loads(file.read_text()).unwrap() | sections))

    def _ask(self, query: str, values: list[Any] | None = None, login: tuple[str, str] | None = None) -> Any:
        user, password = login or ("osmleads_owner", self.variables["SERVICE_PASSWORD_SIDECAR"])
        with psycopg.connect(
            host="127.0.0.1", port=self.database_port, dbname="osmleads", user=user, password=password
        ) as connection:
            return connection.execute(query, values).fetchall()[0][0]

    def _count_creates(self) -> int:
        return int(self._ask("select count(*) from ledger.action where kind = 'create'"))

    def _leads(self) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.sandbox.noco_admin_dsn) as connection:
            return connection.execute(f"select osm_url from {self.sandbox.noco_relation}").fetchall()

    def _has_logged(self, text: str) -> bool:
        return text in self.worker.log.read_text()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


if __name__ == "__main__":
    main()
