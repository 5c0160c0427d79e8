"""What a sandbox remembers between `down` and `up`, and how to reach its parts."""

import json
import os
import secrets
from pathlib import Path

from psycopg import sql
from pydantic import BaseModel, Field

from osmleads.sandbox.client import Client
from osmleads.sandbox.nocodb import NocoProcess
from osmleads_core.sidecar.errors import WrongCall
from osmleads_core.sidecar.server import OWNER, EmbeddedServer

STATE_FILE = "sandbox.json"
NOCO_DATABASE = "nocodb"
NOCO_ROLE = "nocodb"
READ_ROLE = "osmleads_reader"
SCHEMA = "public"
DOWNSTREAM_TABLE = "saas_leads"


def write_private(file: Path, text: str) -> None:
    """Replace `file` in one step with one that only its owner can read."""
    draft = file.with_name(f".{file.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as stream:
        stream.write(text)
    draft.replace(file)


def _secret() -> str:
    return secrets.token_hex(16)


class Sandbox(BaseModel):
    dir: Path = Field(exclude=True)
    noco_port: int = 0
    database_port: int = 0
    admin_password: str = Field(default_factory=_secret, repr=False)
    noco_password: str = Field(default_factory=_secret, repr=False)
    read_password: str = Field(default_factory=_secret, repr=False)
    # The three users sign in with this; NocoDB wants a capital, a digit and a sign.
    login_password: str = Field(default_factory=lambda: f"Aa1-{_secret()}", repr=False)

    # Empty until NocoDB has been set up.
    noco_base_id: str = ""
    noco_table_id: str = ""
    noco_table: str = ""
    writer_id: str = ""
    scraper_id: str = ""
    person_id: str = ""
    writer_token: str = Field(default="", repr=False)
    scraper_token: str = Field(default="", repr=False)
    person_token: str = Field(default="", repr=False)

    # Where NocoDB reads the reports. Empty until it does.
    reports_socket_dir: str = ""

    writer_email: str = "writer@example.org"
    scraper_email: str = "scraper@example.org"
    person_email: str = "person@example.org"
    noco_schema: str = SCHEMA

    @classmethod
    def open(cls, dir: str | Path) -> "Sandbox":
        """The sandbox in `dir`, running or not."""
        folder = Path(dir).resolve()
        try:
            return cls.model_validate({**json.loads((folder / STATE_FILE).read_bytes()), "dir": folder})
        except (FileNotFoundError, NotADirectoryError):
            raise WrongCall(f"{folder} holds no sandbox; give the folder of `osmleads sandbox up`.") from None
        except (OSError, ValueError, TypeError):
            raise WrongCall(
                f"{folder / STATE_FILE} is not a sandbox's file that you can read; choose another folder."
            ) from None

    def save(self) -> None:
        write_private(self.dir / STATE_FILE, self.model_dump_json(indent=2))

    def as_json(self) -> dict[str, str]:
        return {
            "config": str(self.config),
            "sidecar_dsn": self.sidecar_dsn,
            "noco_url": self.noco_url,
            "scraper_token": self.scraper_token,
            "person_token": self.person_token,
            "noco_table_id": self.noco_table_id,
            "noco_admin_dsn": self.noco_admin_dsn,
            "noco_relation": self.noco_relation,
            "downstream_relation": self.downstream_relation,
        }

    @property
    def config(self) -> Path:
        return self.dir / "osmleads.toml"

    @property
    def noco_url(self) -> str:
        return f"http://127.0.0.1:{self.noco_port}"

    @property
    def sidecar_dsn(self) -> str:
        return self.sidecar.dsn()

    @property
    def noco_admin_dsn(self) -> str:
        return self._noco_dsn(OWNER, self.admin_password)

    @property
    def noco_read_dsn(self) -> str:
        return self._noco_dsn(READ_ROLE, self.read_password)

    @property
    def noco_relation(self) -> str:
        return sql.Identifier(self.noco_schema, self.noco_table).as_string()

    @property
    def downstream_relation(self) -> str:
        return sql.Identifier(SCHEMA, DOWNSTREAM_TABLE).as_string()

    @property
    def sidecar(self) -> EmbeddedServer:
        return EmbeddedServer(self.dir / "sidecar")

    @property
    def noco_database(self) -> EmbeddedServer:
        return EmbeddedServer(self.dir / "noco" / "postgres", port=self.database_port)

    @property
    def noco_process(self) -> NocoProcess:
        return NocoProcess(self.dir / "noco")

    def client(self, token: str) -> Client:
        return Client(self.noco_url, self.noco_table_id, token)

    def start_noco(self) -> None:
        login = f"u={NOCO_ROLE}&p={self.noco_password}&d={NOCO_DATABASE}"
        self.noco_process.start(self.noco_port, f"pg://127.0.0.1:{self.database_port}?{login}")

    def stop_noco(self) -> None:
        """Stop the API. Its database stays up."""
        self.noco_process.stop()

    def restart_noco(self) -> None:
        self.stop_noco()
        self.start_noco()

    def _noco_dsn(self, role: str, password: str) -> str:
        return f"postgresql://{role}:{password}@127.0.0.1:{self.database_port}/{NOCO_DATABASE}"
