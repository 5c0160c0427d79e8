"""The operating system's account that PostgreSQL runs under. It refuses to be root."""

import os
import pwd
import stat
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osmleads_core.sidecar import conda
from osmleads_core.sidecar.errors import Failed

# Ids that neither distributions nor systemd hand out, and that a user namespace of 65,536 ids still maps.
SPARE_IDS = range(60_900, 61_000)
SYSTEM_CACHE = Path("/var/cache/osmleads")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_data(cls, data: Path) -> "Account":
        """Ourselves; for root, the data's owner or an id that no one has, since daemons share `nobody`."""
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        if data.exists() and (status := data.stat()).st_uid != 0:
            return cls(status.st_uid, status.st_gid)
        spare = next(uid for uid in SPARE_IDS if not _has_name(uid))
        return cls(spare, spare)

    def with_a_name(self) -> "Account":
        """An account for initdb, which insists on finding its user's name."""
        if os.geteuid() != 0 or _has_name(self.uid):
            return self
        nobody = pwd.getpwnam("nobody")
        return Account(nobody.pw_uid, nobody.pw_gid)

    def take(self, folder: Path) -> None:
        """Make this account the owner of `folder` and all in it."""
        if folder.stat().st_uid != self.uid:
            for path in (*folder.rglob("*"), folder):
                os.chown(path, self.uid, self.gid, follow_symlinks=False)

    def write(self, file: Path, text: str) -> None:
        """Give this account a new file. Root must not follow a link in a folder that is not its own."""
        file.unlink(missing_ok=True)
        with file.open("x") as stream:
            stream.write(text)
            if os.geteuid() == 0:
                os.fchown(stream.fileno(), self.uid, self.gid)

    def process_options(self, folder: Path) -> dict[str, Any]:
        """Arguments for `subprocess` that run a program in `folder` under this account."""
        environment = {"PATH": os.defpath, "HOME": "/nonexistent", "TZ": "UTC", "LC_ALL": "C"}
        options: dict[str, Any] = {"cwd": folder, "env": environment}
        if os.geteuid() == 0:
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        return options


def as_seen_from_within(folder: Path) -> str:
    """A path to `folder` for a program that was started in it.

    Root enters the folder before it gives up its rights. From there /proc leads straight back to it, so the
    data can stay below /root, and no folder above it has to be opened to others.
    """
    return "/proc/self/cwd" if os.geteuid() == 0 and sys.platform == "linux" else str(folder)


def programs_cache() -> Path:
    """The user's cache, unless we are root and the server's account could not reach programs there."""
    cache = conda.cache_dir()
    if os.geteuid() != 0:
        return cache
    if not all(folder.stat().st_mode & stat.S_IXOTH for folder in (cache, *cache.parents) if folder.exists()):
        cache = SYSTEM_CACHE
    try:
        for folder in reversed([folder for folder in (cache, *cache.parents) if not folder.exists()]):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)
    except OSError as error:
        raise Failed(
            f"Cannot create {cache} for PostgreSQL's programs ({error.strerror}); "
            "set OSMLEADS_CACHE_DIR to a writable folder that every user can enter."
        ) from error
    return cache


def _has_name(uid: int) -> bool:
    try:
        pwd.getpwuid(uid)
    except KeyError:
        return False
    return True
