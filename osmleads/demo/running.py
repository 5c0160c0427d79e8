"""The demo from beginning to end. Only a finished one leaves its sandbox running, to be looked at."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import tomlkit

from osmleads.config.workspace import Workspace
from osmleads.demo.findings import gather_findings
from osmleads.demo.folder import DemoFolder
from osmleads.demo.legacy.table import LegacyTable
from osmleads.demo.months import accept_suggested_remaps, replace_old_tenants, run_month
from osmleads.demo.real_place import RealPlace
from osmleads.demo.story import Story
from osmleads.demo.town import Town
from osmleads.planning import plan
from osmleads.sandbox import Sandbox, up
from osmleads.sandbox.state import STATE_FILE
from osmleads_core.sidecar.connection import Connection

DEFAULT_FOLDER = "osmleads-demo"

log = logging.getLogger("osmleads")


def run_demo(path: Path | None, extracts: Sequence[Path] = ()) -> dict[str, Any]:
    story: Story = RealPlace(extracts) if extracts else Town()
    default = f"{DEFAULT_FOLDER}-{story.region}" if extracts else DEFAULT_FOLDER
    folder = DemoFolder(path or Path(default), story.fingerprint)
    with folder.claimed() as earlier, _on_signals(signal.default_int_handler):
        try:
            log.info("Starting a sandbox in %s", folder.path)
            sandbox = up(folder.path)
            findings = earlier or _walk_through(story, sandbox)
            folder.mark(findings)
        except BaseException:
            # A second Ctrl-C must not leave a server behind.
            with _on_signals(signal.SIG_IGN):
                folder.stop_servers()
            log.info("The demo's sandbox is stopped")
            raise
    return findings | {
        "is_earlier_run": earlier is not None,
        "dir": str(folder.path),
        "config": str(sandbox.config),
        "noco_url": sandbox.noco_url,
        "login": sandbox.person_email,
        "login_password_file": str(folder.path / STATE_FILE),
    }


def _walk_through(story: Story, sandbox: Sandbox) -> dict[str, Any]:
    table = LegacyTable(sandbox)
    settings = tomlkit.loads(sandbox.config.read_text(encoding="utf-8"))
    settings.update({"users": {"shared": [sandbox.person_email]}, **story.settings()})
    sandbox.config.write_text(tomlkit.dumps(settings), encoding="utf-8")
    workspace = Workspace(sandbox.config)
    extracts = story.extracts(sandbox.dir)
    months = []
    for number, extract in enumerate(extracts):
        log.info("Extract %d of %d: %s", number + 1, len(extracts), extract.name)
        story.play_others(table, number)
        # The last month's questions are left for the user.
        accept_suggested_remaps(workspace, story.region)
        replace_old_tenants(workspace)
        months.append(run_month(workspace, story.region, extract))
    log.info("Planning once more, to see that nothing is left")
    findings: dict[str, Any] = {}

    def gather(connection: Connection, closing: dict[str, Any]) -> None:
        findings.update(gather_findings(connection, table.client.rows(), months, closing))

    plan(workspace, story.region, on_build=gather)
    return {
        "title": story.title,
        "age_limit_days": workspace.settings.safety.max_snapshot_age_days,
    } | findings


@contextmanager
def _on_signals(handler: Callable[[int, FrameType | None], Any] | signal.Handlers) -> Iterator[None]:
    """The servers outlive this process, so a closed terminal or a `kill` must count as Ctrl-C."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if is_main else ()
    # Under nohup a hang-up stays ignored.
    before = {n: signal.signal(n, handler) for n in numbers if signal.getsignal(n) is not signal.SIG_IGN}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
