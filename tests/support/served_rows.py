"""The rows that `serve` sends, by name. `page_rows.py` packs them by position."""

from typing import Any


def as_seen(listed: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {
            "table": "action" if row["key"][0] == "a" else "candidate",
            "id": row["values"][0],
            "name": row["values"][2],
            "lead": row["values"][3],
            "object": row["values"][4],
            "seen": row["values"][11],
        }
        for row in listed["rows"]
    ]


def decision(row: dict[str, Any], answer: str) -> dict[str, Any]:
    return {name: row[name] for name in ("table", "id", "seen")} | {"answer": answer}
