"""What NocoDB's API says about itself and its tables. Its only write makes a new table."""

import re
from typing import Any

import httpx

from osmleads_core.sidecar.connection import first_line
from osmleads_core.sidecar.errors import Failed, WrongCall

LOOPBACK = ("localhost", "127.0.0.1", "::1")
TIMEOUT_SECONDS = 15
BASE = "osmleads"


class MetaApi:
    def __init__(self, url: str, token: str | None = None) -> None:
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise WrongCall("The API token has a space or a character outside ASCII; copy it again.")
        try:
            self.address = httpx.URL(url)
        except httpx.InvalidURL:
            raise WrongCall("NocoDB's URL is no web address; write it as https://HOST.") from None
        self._place = f"NocoDB at {self.address.netloc.decode()}"
        self._headers = {"xc-token": token} if token else {}

    def check_health(self) -> None:
        self._get("/api/v1/health", "health")

    def tables(self) -> list[dict[str, Any]]:
        return [
            table
            for base in self._bases()
            for table in self._get(f"/api/v2/meta/bases/{base['id']}/tables", "a base's tables", "list")[
                "list"
            ]
        ]

    def table(self, table_id: str) -> dict[str, Any]:
        keys = ("id", "base_id", "title", "table_name", "columns")
        return self._get(f"/api/v2/meta/tables/{table_id}", f"table {table_id}", *keys)

    def user(self, base_id: str) -> dict[str, Any]:
        return self._get(f"/api/v1/auth/user/me?base_id={base_id}", "the token's user", "id", "email")

    def create_table(self, base_id: str | None, title: str, columns: list[dict[str, str]]) -> dict[str, Any]:
        """In the base `osmleads`, which is made if need be, unless another is given."""
        base_id = base_id or next((base["id"] for base in self._bases() if base["title"] == BASE), None)
        base_id = base_id or self._ask("/api/v2/meta/bases", "a new base", ("id",), {"title": BASE})["id"]
        table = {"title": title, "columns": columns}
        return self._ask(f"/api/v2/meta/bases/{base_id}/tables", "a new table", ("id",), table)

    def _bases(self) -> list[dict[str, Any]]:
        return list(self._get("/api/v2/meta/bases", "the list of bases", "list")["list"])

    def _get(self, path: str, what: str, *keys: str) -> dict[str, Any]:
        return self._ask(path, what, keys)

    def _ask(self, path: str, what: str, keys: tuple[str, ...], new: object = None) -> dict[str, Any]:
        try:
            with httpx.Client(
                base_url=self.address,
                headers=self._headers,
                timeout=TIMEOUT_SECONDS,
                trust_env=self.address.host not in LOOPBACK,
            ) as http:
                reply = http.request("POST" if new else "GET", path, json=new)
        except httpx.HTTPError as error:
            raise Failed(
                f"{self._place} does not answer ({first_line(error)}); start it, or correct its URL."
            ) from None
        if reply.is_redirect:
            raise Failed(f"{self._place} redirects, and a token follows no redirect; give the final URL.")
        if reply.status_code in (401, 403) and self._headers:
            raise Failed(
                f"{self._place} does not let the token {'make' if new else 'read'} {what} ({reply.status_code}); "
                f"make a new token for a user who is {'a creator' if new else 'an editor of the base'}."
            )
        if reply.status_code == 404 and "TABLE_NOT_FOUND" in reply.text:
            raise Failed(f"{self._place} has no {what}; take its id from the table's address in the browser.")
        try:
            body = reply.json()
        except ValueError:
            body = None
        if new and reply.is_client_error and isinstance(body, dict):
            raise Failed(f"{self._place} refuses {what}: {body.get('message') or body.get('msg')}")
        if not reply.is_success or not isinstance(body, dict) or not body.keys() >= set(keys):
            raise Failed(
                f"{self._place} answers {reply.status_code} and not as NocoDB does when asked for {what}; "
                "check its URL."
            )
        return body
