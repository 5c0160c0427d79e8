"""The sandbox's osmleads.toml, and the files of secrets that it names."""

import tomlkit

from osmleads.sandbox.state import DOWNSTREAM_TABLE, SCHEMA, Sandbox, write_private

TOKEN_FILE = "secrets/noco-token"
READ_DSN_FILE = "secrets/noco-read-dsn"


def write(sandbox: Sandbox) -> None:
    """Settings that exist are the user's, and stay."""
    (sandbox.dir / "secrets").mkdir(mode=0o700, exist_ok=True)
    write_private(sandbox.dir / TOKEN_FILE, f"{sandbox.writer_token}\n")
    write_private(sandbox.dir / READ_DSN_FILE, f"{sandbox.noco_read_dsn}\n")
    if not sandbox.config.exists():
        heading = "# A sandbox's settings. Add regions at the end, as [regions.NAME].\n\n"
        sandbox.config.write_text(heading + tomlkit.dumps(_settings(sandbox)))


def replace_url(sandbox: Sandbox, old_url: str) -> None:
    """Follow NocoDB to another port, so that the token never goes to whoever has the old one."""
    if sandbox.config.exists() and old_url != sandbox.noco_url:
        text = sandbox.config.read_bytes()
        sandbox.config.write_bytes(text.replace(old_url.encode(), sandbox.noco_url.encode()))


def _settings(sandbox: Sandbox) -> dict[str, object]:
    return {
        "sidecar": {"dir": "sidecar"},
        "noco": {
            "url": sandbox.noco_url,
            "table_id": sandbox.noco_table_id,
            "schema": sandbox.noco_schema,
            "table": sandbox.noco_table,
            "token_file": TOKEN_FILE,
            "read_dsn_file": READ_DSN_FILE,
        },
        "users": {"scrapers": [sandbox.scraper_email], "workflows": []},
        "downstream": [
            {
                "name": DOWNSTREAM_TABLE,
                "dsn_file": READ_DSN_FILE,
                "schema": SCHEMA,
                "table": DOWNSTREAM_TABLE,
                "source_id_column": "source_id",
                "domain_column": "domain",
                "email_column": "email",
                "website_column": "website",
                "campaign_column": "imported",
            }
        ],
    }
