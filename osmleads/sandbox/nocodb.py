"""NocoDB from npm, on Node from conda-forge. Its licence lets us download it, not bundle it."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

from osmleads_core.sidecar import conda, processes
from osmleads_core.sidecar.errors import Failed

VERSION = "0.301.3"
PACKAGE = {
    "private": True,
    "dependencies": {"nocodb": VERSION, "express": "4.21.2"},
    # NocoDB names xlsx by an address outside the registry.
    "overrides": {"xlsx": "0.18.5"},
}
SWITCHED_OFF = ("TELE", "ERR_REPORTS", "SUPPORT_CHAT", "PG_DATA_REFLECTION")
START_SECONDS = 300
PROGRESS_SECONDS = 15


def node() -> Path:
    return conda.install("node-22", ["nodejs=22"]) / "bin" / "node"


def install() -> Path:
    folder = conda.cache_dir() / f"nocodb-{VERSION}"
    programs = node().parent
    return conda.install_once(folder, lambda: _npm_install(programs, folder))


def _npm_install(programs: Path, folder: Path) -> None:
    (folder / "package.json").write_text(json.dumps(PACKAGE))
    log = folder / "npm.log"
    npm = processes.spawn(
        [programs / "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"],
        log,
        cwd=folder,
        env={**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', os.defpath)}"},
    )
    started = time.monotonic()
    try:
        while npm.poll() is None:
            seconds = time.monotonic() - started
            print(f"  npm is fetching NocoDB (1.4 GB, a few minutes): {seconds:.0f} s", file=sys.stderr)
            with contextlib.suppress(subprocess.TimeoutExpired):
                npm.wait(PROGRESS_SECONDS)
    finally:
        npm.kill()
        npm.wait()
    if npm.returncode != 0:
        raise Failed(
            f"npm could not install NocoDB {VERSION}; see {log}, "
            "check the network and npm's registry setting, and try again."
        )


class NocoProcess:
    """The NocoDB server that belongs to `dir`."""

    def __init__(self, dir: Path) -> None:
        self.dir = dir
        self.log = dir / "nocodb.log"
        self._record = dir / "process.json"

    def is_running(self) -> bool:
        return self._process() is not None

    def start(self, port: int, database_url: str) -> None:
        if not self.is_running():
            self._launch(port, database_url)
        deadline = time.monotonic() + START_SECONDS
        with httpx.Client(trust_env=False, timeout=5) as client:
            while self.is_running() and time.monotonic() < deadline:
                with contextlib.suppress(httpx.TransportError):
                    if client.get(f"http://127.0.0.1:{port}/api/v1/health").is_success:
                        return
                time.sleep(0.1)
        self.stop()
        reason = processes.last_complaint(self.log.read_text(errors="replace"))
        raise Failed(f"NocoDB did not start ({reason}); see {self.log}.")

    def stop(self) -> None:
        process = self._process()
        if process and not processes.end(process, (signal.SIGTERM, 5), (signal.SIGKILL, 15)):
            raise Failed(f"NocoDB (process {process.pid}) does not stop; see {self.log}.")
        self._record.unlink(missing_ok=True)

    def _launch(self, port: int, database_url: str) -> None:
        # Nothing is inherited: the caller's NC_DB may name a real server.
        environment = {
            "PATH": os.defpath,
            "HOME": str(self.dir),
            "TZ": "UTC",
            "NO_COLOR": "1",
            "NODE_COMPILE_CACHE": str(install() / "compiled"),
            "PORT": str(port),
            "NC_DB": database_url,
            "NC_TOOL_DIR": str(self.dir),
            **{f"NC_DISABLE_{feature}": "true" for feature in SWITCHED_OFF},
        }
        command = [node(), Path(__file__).with_name("serve.js"), install()]
        child = processes.spawn(command, self.log, cwd=self.dir, env=environment)
        self._record.write_text(json.dumps(self._identity(psutil.Process(child.pid))))

    def _identity(self, process: psutil.Process) -> dict[str, object]:
        """Process ids are reused, and a copied folder must not stop the original's server."""
        # Linux counts a start from boot, so this difference survives a change of the clock.
        origin = psutil.boot_time() if sys.platform == "linux" else 0
        started = round(process.create_time() - origin, 2)
        return {"pid": process.pid, "started": started, "folder": self.dir.stat().st_ino}

    def _process(self) -> psutil.Process | None:
        with contextlib.suppress(FileNotFoundError, ValueError, KeyError, psutil.Error):
            recorded = json.loads(self._record.read_text())
            process = psutil.Process(recorded["pid"])
            if processes.is_alive(process) and self._identity(process) == recorded:
                return process
        return None
