"""Runs a service of the compose file with `buildah run`, on this machine's network, as an engine would."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import psutil

from scripts.containers.images import Buildah, run


def require(is_so: object, claim: str) -> None:
    if not is_so:
        raise click.ClickException(f"It is not so that {claim}.")
    click.echo(f"  {claim}")


def wait_until(condition: Callable[[], object], claim: str, seconds: int = 180) -> None:
    deadline = time.monotonic() + seconds
    while not (is_so := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    require(is_so, claim)


class Service:
    def __init__(self, buildah: Buildah, name: str, definition: dict[str, Any]) -> None:
        self.buildah, self.name, self.definition = buildah, name, definition
        self.environment: dict[str, str] = dict(definition["environment"])
        self.log = buildah.folder / f"{name}.log"
        image = f"localhost/{definition['build']['target']}"
        self.image = json.loads(buildah("inspect", "--type=image", image))["Docker"]["config"]
        self.container = buildah("from", image)
        self.root = Path(buildah("mount", self.container))
        self.options = ["--isolation=chroot"]
        self.options += [f"--cap-drop={capability}" for capability in definition["cap_drop"]]
        self.options += [self._mount(volume) for volume in definition["volumes"]]
        self._running: subprocess.Popen[bytes] | None = None

    def _mount(self, volume: dict[str, Any]) -> str:
        folder = self.buildah.folder / "volumes" / volume["source"]
        if not folder.exists():
            # A new volume takes its owner and mode from the image's folder.
            status = (self.root / volume["target"].lstrip("/")).stat()
            folder.mkdir(parents=True)
            os.chown(folder, status.st_uid, status.st_gid)
            folder.chmod(status.st_mode)
        return f"--volume={folder}:{volume['target']}:{'ro' if volume.get('read_only') else 'rw'}"

    def take_from_file(self, variable: str) -> None:
        file = self.root / "opt" / variable
        file.write_text(f"{self.environment.pop(variable)}\n")
        file.chmod(0o644)
        self.environment[f"{variable}_FILE"] = f"/opt/{variable}"

    def _inside(self, *command: str) -> list[str]:
        variables = [f"--env={name}={value}" for name, value in self.environment.items()]
        return [*self.buildah.command, "run", *self.options, *variables, self.container, "--", *command]

    def execute(self, *command: str) -> str:
        """As in the container's terminal: without the entry point."""
        return run(*self._inside(*command))

    def succeeds(self, *command: str) -> bool:
        ran = subprocess.run(self._inside(*command), stdin=subprocess.DEVNULL, capture_output=True)
        return ran.returncode == 0

    def is_healthy(self) -> bool:
        if self._running and self._running.poll() is not None:
            raise click.ClickException(f"{self.name} has ended with {self._running.returncode}.")
        form, *test = self.definition["healthcheck"]["test"]
        return self.succeeds(*(["sh", "-c"] if form == "CMD-SHELL" else []), *test)

    def is_unhealthy(self) -> bool:
        return not self.is_healthy()

    def start(self) -> None:
        command = self._inside(*self.image["Entrypoint"], *(self.definition.get("command") or []))
        with self.log.open("ab") as log:
            self._running = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def processes(self) -> list[psutil.Process]:
        """The entry point comes first."""
        if not self._running or self._running.poll() is not None:
            return []
        found = []
        for process in psutil.Process(self._running.pid).children(recursive=True):
            try:
                if not " ".join(process.cmdline()).startswith("buildah"):
                    found.append(process)
            except psutil.NoSuchProcess:
                continue
        return found

    def stop(self) -> None:
        assert self._running
        processes, started = self.processes(), time.monotonic()
        name = self.image.get("StopSignal", "SIGTERM")
        processes[0].send_signal(signal.Signals[name])
        exit_code = self._running.wait(_seconds(self.definition["stop_grace_period"]))
        self._running, seconds = None, time.monotonic() - started
        require(
            exit_code == 0 and not any(process.is_running() for process in processes),
            f"on {name}, {self.name} ends with 0 and leaves none of its {len(processes)} processes ({seconds:.1f} s)",
        )

    def kill(self) -> None:
        for process in self.processes():
            process.kill()
        if self._running:
            self._running.wait()


def _seconds(duration: str) -> int:
    """Compose prints a duration as 3m0s or 30s."""
    minutes, _, seconds = duration.removesuffix("s").rpartition("m")
    return 60 * int(minutes or 0) + int(seconds)
