"""The embedded PostgreSQL: installed and started on demand, and reachable only by its owner."""

import contextlib
import hashlib
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

import psutil
import psycopg
from filelock import FileLock
from psycopg.conninfo import make_conninfo

from osmleads_core.sidecar import conda, processes, tuning
from osmleads_core.sidecar.account import Account, as_seen_from_within, programs_cache
from osmleads_core.sidecar.errors import Failed, Refused

MAJOR_VERSION = "18"
DATABASE = "osmleads"
OWNER = "osmleads"
ANALYST = "osmleads_analyst"
# May read the `reports` schema, and nothing else.
REPORTS_READER = "osmleads_reports"

DEFAULT_PORT = 5432
START_SECONDS = 600  # recovery after a crash can replay gigabytes
IMPOSSIBLE_PID = 2**31 - 1
# The socket's folder admits its owner alone, so whoever arrives through it is trusted.
ACCESS_RULES = "local all all trust\nhost all all 127.0.0.1/32 scram-sha-256\n"


def program(name: str) -> Path:
    """One of PostgreSQL's programs, such as `pg_dump`. The first call installs them."""
    prefix = conda.install(
        f"postgresql-{MAJOR_VERSION}", [f"postgresql={MAJOR_VERSION}"], cache=programs_cache()
    )
    return prefix / "bin" / name


def _lines(lock_file: Path) -> list[str]:
    try:
        return lock_file.read_text(errors="replace").splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []


def _postgres_named_in(lock_file: Path) -> psutil.Process | None:
    """After a reboot the number in the file may be anyone's."""
    with contextlib.suppress(IndexError, ValueError, psutil.Error):
        process = psutil.Process(int(_lines(lock_file)[0]))
        if processes.is_alive(process) and process.name() == "postgres":
            return process
    return None


class EmbeddedServer:
    """A server whose data lives in `dir`. It keeps running until `stop`.

    With `port` it also listens on that loopback port, for roles that have a password.
    `settings` override those fitted to the machine.
    """

    def __init__(
        self, dir: str | Path, *, port: int | None = None, settings: Mapping[str, str | int] | None = None
    ) -> None:
        self.dir = Path(dir).resolve()
        self.data = self.dir / "data"
        self.log = self.dir / "server.log"
        self.port = port
        self._settings = dict(settings or {})
        self._pid_file = self.data / "postmaster.pid"
        self._prepared = self.dir / "prepared"

    @property
    def socket_dir(self) -> Path:
        """Short whatever `dir` is, as a socket's path ends at 107 bytes; the same in every shell."""
        digest = hashlib.sha256(os.fsencode(self.dir)).hexdigest()[:16]
        return Path(f"/tmp/osmleads-{Account.for_data(self.data).uid}-{digest}")

    def dsn(self, database: str = DATABASE, user: str = OWNER) -> str:
        return (
            f"postgresql://{quote(user, safe='')}@/{quote(database, safe='')}"
            f"?host={self.socket_dir}&port={self.port or DEFAULT_PORT}"
        )

    def is_running(self) -> bool:
        return self._postmaster() is not None

    def is_at_work(self) -> bool:
        """Whether a command holds one of its locks. A server that cannot be reached serves none."""
        dsn = make_conninfo(self.dsn("postgres"), host=str(self._socket_dir_in_use()))
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(dsn) as connection:
            return connection.execute("select 1 from pg_locks where locktype = 'advisory'").rowcount > 0
        return False

    def start(self) -> None:
        with self._turn():
            if self._socket_dir_in_use() != self.socket_dir:
                # Its socket belongs to the old name, which a new folder may take.
                if self.is_at_work():
                    raise Refused(
                        f"{self.dir} was moved while another osmleads is at work in it; "
                        "try again when that has ended."
                    )
                self._stop()
            if self._state() == "ready" and self._prepared.exists() and self._has_socket():
                return
            if self._state() == "stopping" or not self._has_socket():
                self._stop()
            if not self.is_running():
                self._launch()
            self._wait_until_ready()
            self._prepare()

    def stop(self) -> None:
        if self.data.exists():
            with self._turn():
                self._stop()

    @contextlib.contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            self.dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.dir / "server.lock"):
                yield
        except OSError as error:
            raise Failed(
                f"Cannot run PostgreSQL in {self.dir} ({error.strerror}: {error.filename or self.dir}); "
                "choose a folder that you own, on a disk with room."
            ) from error

    def _postmaster(self, lock_file: Path | None = None) -> psutil.Process | None:
        process = _postgres_named_in(lock_file or self._pid_file)
        socket_dir = self.socket_dir if lock_file else self._socket_dir_in_use()
        with contextlib.suppress(psutil.Error):
            if process and str(socket_dir) in process.cmdline():
                return process
        return None

    def _socket_dir_in_use(self) -> Path:
        """Another than `socket_dir` if the folder was renamed while its server ran.

        A copy has the same postmaster.pid and no claim to that server. The file's key of the shared memory
        tells the two apart, since PostgreSQL takes it from the data folder's inode.
        """
        with contextlib.suppress(IndexError, ValueError, OSError, psutil.Error):
            lines = _lines(self._pid_file)
            is_same_folder = (int(lines[6].split()[0]) - self.data.stat().st_ino) % 2**32 == 0
            if is_same_folder and lines[4] in psutil.Process(int(lines[0])).cmdline():
                return Path(lines[4])
        return self.socket_dir

    def _state(self) -> str:
        return "".join(_lines(self._pid_file)[7:8]).strip() if self.is_running() else "stopped"

    def _has_socket(self) -> bool:
        return (self.socket_dir / f".s.PGSQL.{self.port or DEFAULT_PORT}").exists()

    def _stop(self) -> None:
        if postmaster := self._postmaster():
            former = self._socket_dir_in_use()
            self._end(postmaster)
            shutil.rmtree(self.socket_dir, ignore_errors=True)
            with contextlib.suppress(OSError):
                former.rmdir()

    def _end(self, postmaster: psutil.Process) -> None:
        if not processes.end(postmaster, (signal.SIGINT, 120), (signal.SIGQUIT, 15)):
            raise Failed(f"PostgreSQL (process {postmaster.pid}) does not stop; see {self.log}.")

    def _launch(self) -> None:
        account = Account.for_data(self.data)
        if not self.data.exists():
            self._initialise(account)
        self._check_version()
        self._prepared.unlink(missing_ok=True)
        account.take(self.data)
        self._release_pid_file(account)
        self._configure(account)
        self._make_socket_dir(account)
        child = processes.spawn(
            [program("postgres"), "-D", as_seen_from_within(self.data), "-k", self.socket_dir],
            self.log,
            **account.process_options(self.data),
        )
        deadline = time.monotonic() + START_SECONDS
        while child.poll() is None and not self.is_running() and time.monotonic() < deadline:
            time.sleep(0.01)

    def _initialise(self, account: Account) -> None:
        """Build the cluster aside, so that `data` is whole or absent."""
        initdb = program("initdb")
        draft = self.dir / "data.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        builder = account.with_a_name()
        builder.take(draft)
        letters = "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"
        options = [f"--username={OWNER}", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        options += [f"--lc-ctype={letters}", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        if self._settings.get("fsync") == "off":
            options.append("--no-sync")
        result = subprocess.run(
            [initdb, "-D", as_seen_from_within(draft), *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **builder.process_options(draft),
        )
        if result.returncode != 0:
            raise Failed(
                f"Cannot create a PostgreSQL cluster in {self.dir} "
                f"({processes.last_complaint(result.stdout)}); mend that, or choose another folder."
            )
        account.take(draft)
        account.write(draft / "pg_hba.conf", ACCESS_RULES)
        account.write(draft / "postgresql.conf", "include 'osmleads.conf'\n# Your own settings go below.\n")
        draft.rename(self.data)

    def _check_version(self) -> None:
        file = self.data / "PG_VERSION"
        if not file.exists() or file.read_text().strip() != MAJOR_VERSION:
            raise Failed(
                f"{self.data} holds no PostgreSQL {MAJOR_VERSION} cluster and was left alone; "
                "choose another folder, or restore this one from a backup."
            )

    def _release_pid_file(self, account: Account) -> None:
        """Disown a dead server's number. The file stays: by it PostgreSQL finds backends that still live."""
        lines = _lines(self._pid_file)
        if lines and not _postgres_named_in(self._pid_file):
            account.write(self._pid_file, "\n".join([str(IMPOSSIBLE_PID), *lines[1:], ""]))

    def _configure(self, account: Account) -> None:
        settings = {
            **tuning.settings_for_this_machine(),
            "listen_addresses": "127.0.0.1" if self.port else "",
            "port": self.port or DEFAULT_PORT,
            "unix_socket_permissions": "0700",
            "timezone": "UTC",
            "log_timezone": "UTC",
            "log_checkpoints": "off",
            # A failed statement, or its context, can hold a password or a lead's contacts.
            "log_min_error_statement": "panic",
            "log_error_verbosity": "terse",
            **self._settings,
        }
        lines = [f"{name} = '{value}'\n" for name, value in settings.items()]
        heading = "# Rewritten at each start. Override it in postgresql.conf.\n"
        account.write(self.data / "osmleads.conf", "".join([heading, *lines]))

    def _make_socket_dir(self, account: Account) -> None:
        folder = self.socket_dir
        with contextlib.suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        status = folder.lstat()
        if not stat.S_ISDIR(status.st_mode) or status.st_uid not in (account.uid, os.geteuid()):
            raise Failed(f"{folder} is meant for PostgreSQL's socket but is someone else's; have it removed.")
        folder.chmod(0o700)
        # The server of a deleted `dir` lives on for a minute, and would take our socket with it.
        for lock_file in list(folder.glob(".s.PGSQL.*.lock")):
            if predecessor := self._postmaster(lock_file):
                self._end(predecessor)
        for leftover in folder.iterdir():
            leftover.unlink()
        account.take(folder)

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while (state := self._state()) != "ready":
            if state == "stopped":
                shutil.rmtree(self.socket_dir, ignore_errors=True)
                reason = processes.last_complaint(self.log.read_text(errors="replace"))
                raise Failed(f"PostgreSQL did not start in {self.dir} ({reason}); see {self.log}.")
            if time.monotonic() > deadline:
                raise Failed(f"PostgreSQL is still starting in {self.dir}; see {self.log} and try again.")
            time.sleep(0.02)

    def _prepare(self) -> None:
        with psycopg.connect(self.dsn("postgres"), autocommit=True) as connection:
            with contextlib.suppress(psycopg.errors.DuplicateDatabase):
                connection.execute(f"create database {DATABASE}")
            for role in (ANALYST, REPORTS_READER):
                with contextlib.suppress(psycopg.errors.DuplicateObject):
                    connection.execute(f"create role {role} login")
            connection.execute(f"grant create on database {DATABASE} to {ANALYST}")
        self._prepared.touch()
