"""Plays one of the sandbox's other users, the old scraper or a person, through NocoDB's API."""

from collections.abc import Iterable, Mapping
from typing import Any

import httpx

from osmleads_core.noco.contract import by_column_names
from osmleads_core.sidecar.errors import Failed

WRITE_LIMIT = 100
READ_LIMIT = 1000

Record = Mapping[str, Any]


def call(http: httpx.Client, method: str, path: str, **options: Any) -> Any:
    """The JSON of a successful reply."""
    try:
        reply = http.request(method, path, **options)
    except httpx.TransportError as error:
        raise Failed(f"The sandbox's NocoDB does not answer ({error}); run `osmleads sandbox up`.") from error
    if not reply.is_success:
        raise Failed(
            f"The sandbox's NocoDB answered {method} {path} with {reply.status_code}: {reply.text:.300}"
        )
    return reply.json()


class Client:
    """Takes fields by title or by column name, and returns rows keyed by column name."""

    def __init__(self, url: str, table_id: str, token: str) -> None:
        self.table_id = table_id
        self.records_path = f"/api/v2/tables/{table_id}/records"
        # No idle connections: the client outlives restarts of the server, and needs no closing.
        self.http = httpx.Client(
            base_url=url,
            headers={"xc-token": token},
            timeout=120,
            trust_env=False,
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def create(self, record: Record | None = None, /, **fields: Any) -> int:
        return self.create_many([{**(record or {}), **fields}])[0]

    def create_many(self, records: Iterable[Record]) -> list[int]:
        return self._write("POST", list(records))

    def update(self, record_id: int, record: Record | None = None, /, **fields: Any) -> None:
        self.update_many({record_id: {**(record or {}), **fields}})

    def update_many(self, changes: Mapping[int, Record]) -> None:
        self._write("PATCH", [{**fields, "Id": record_id} for record_id, fields in changes.items()])

    def delete(self, *record_ids: int) -> None:
        self._write("DELETE", [{"Id": record_id} for record_id in record_ids])

    def comment(self, record_id: int, text: str) -> None:
        comment = {"fk_model_id": self.table_id, "row_id": str(record_id), "comment": text}
        call(self.http, "POST", "/api/v2/meta/comments", json=comment)

    def row(self, record_id: int) -> dict[str, Any] | None:
        return next(iter(self._read(f"(Id,eq,{record_id:d})")), None)

    def rows(self) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        while page := self._read(f"(Id,gt,{rows[-1]['id'] if rows else 0})"):
            rows += page
        return rows

    def _read(self, where: str) -> list[dict[str, Any]]:
        query = {"where": where, "sort": "Id", "limit": READ_LIMIT}
        return [
            by_column_names(row) for row in call(self.http, "GET", self.records_path, params=query)["list"]
        ]

    def _write(self, method: str, records: list[Record]) -> list[int]:
        batches = (records[start : start + WRITE_LIMIT] for start in range(0, len(records), WRITE_LIMIT))
        return [
            row["Id"] for batch in batches for row in call(self.http, method, self.records_path, json=batch)
        ]
