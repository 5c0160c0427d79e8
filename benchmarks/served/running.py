import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil


@contextmanager
def served(config: Path, *options: object) -> Iterator[tuple[str, psutil.Process]]:
    """The first address and the process of a real `osmleads serve`."""
    command = [sys.executable, "-m", "osmleads", "--config", config, "serve", "--json", *options]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["url"], psutil.Process(process.pid)
        finally:
            process.terminate()
