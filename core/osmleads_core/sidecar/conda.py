"""Programs from conda-forge, installed once for each user."""

import asyncio
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from osmleads_core.sidecar.errors import Failed

COMPLETE = ".complete"


def cache_dir() -> Path:
    chosen = os.environ.get("OSMLEADS_CACHE_DIR")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_cache_path("osmleads")


def install(name: str, specs: Sequence[str], *, cache: Path | None = None) -> Path:
    """Return the prefix that holds `specs`, installing them if this is the first call."""
    prefix = (cache or cache_dir()) / name
    return install_once(prefix, lambda: _download(prefix, specs))


def install_once(folder: Path, fill: Callable[[], None]) -> Path:
    """Have `fill` build `folder`, in one process only. What an interrupted attempt left is discarded."""
    if (folder / COMPLETE).exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_name(f"{folder.name}.lock"))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another process that is installing {folder.name} ...", file=sys.stderr)
            lock.acquire()
        try:
            if not (folder / COMPLETE).exists():
                print(f"Installing {folder.name} into {folder} (once) ...", file=sys.stderr)
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill()
                (folder / COMPLETE).touch()
        finally:
            lock.release()
    except OSError as error:
        raise Failed(
            f"Cannot install {folder.name} into {folder.parent} ({error.strerror or error}); "
            "set OSMLEADS_CACHE_DIR to a writable folder with room."
        ) from error
    return folder


def _download(prefix: Path, specs: Sequence[str]) -> None:
    import rattler

    channel = os.environ.get("OSMLEADS_CONDA_CHANNEL", "conda-forge")

    async def solve_and_install(packages: Path) -> None:
        records = await rattler.solve([channel], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, cache_dir=packages, show_progress=sys.stderr.isatty())

    # Installed files are hard links into the package cache, so it must be ours before their modes change.
    with tempfile.TemporaryDirectory(prefix=".packages-", dir=prefix.parent) as packages:
        try:
            asyncio.run(solve_and_install(Path(packages)))
        except Exception as error:  # rattler's errors share no base class
            reason = str(error).strip().partition("\n")[0]
            raise Failed(
                f"Cannot install {', '.join(specs)} from conda-forge ({reason}); check the network, "
                "or name a mirror in OSMLEADS_CONDA_CHANNEL."
            ) from error
    _let_everyone_read(prefix)


def _let_everyone_read(prefix: Path) -> None:
    """Root runs these programs under another account, whatever its umask was."""
    for path in (prefix, *prefix.rglob("*")):
        mode = path.lstat().st_mode
        if not stat.S_ISLNK(mode):
            path.chmod(stat.S_IMODE(mode) | (0o055 if mode & stat.S_IXUSR else 0o044))
