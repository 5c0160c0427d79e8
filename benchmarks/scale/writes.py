"""`apply` beside bare API calls that send the same rows in the same batches."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

from benchmarks.scale import answers
from benchmarks.scale.bench import Bench, Comparison, Figure
from benchmarks.scale.world import World
from osmleads.config.settings import WriterSettings
from osmleads.sandbox import Sandbox
from osmleads_core.noco.contract import BY_NAME
from osmleads_core.sidecar.connection import Row, scalar

ACTIONS_OF_A_KIND = 5_000


def apply(bench: Bench) -> Comparison:
    world, planned = bench.world, bench.first_plan
    site, wanted = planned.site, max(round(ACTIONS_OF_A_KIND * bench.scale), 1)
    with site.connect() as sidecar:
        plan_id = scalar(sidecar, "select max(id) from ledger.plan")
        creates, refreshes = (
            sidecar.execute(
                "select id, noco_record_id, values_after from ledger.action "
                "where plan_id = %s and kind = %s order by id limit %s",
                [plan_id, kind, wanted],
            ).fetchall()
            for kind in ("create", "refresh")
        )
    actions = creates + refreshes
    site.run("approve", str(plan_id), "--by", "benchmark", "--id", *(str(action["id"]) for action in actions))
    calls = bench.folder / "calls.json"
    calls.write_text(json.dumps(list(_calls(creates, refreshes))))

    world.sandbox.start_noco()
    try:
        with _written_and_taken_back(world, creates, refreshes):
            ours, result = site.run("apply", str(plan_id))
            answers.expect("the number of applied actions", result["applied"], len(actions))
        with _written_and_taken_back(world, creates, refreshes):
            bare = site.measure(sys.executable, "-m", __name__, world.sandbox.dir, calls)
    finally:
        world.sandbox.stop_noco()
    return Comparison(
        f"{len(creates):,} creates and {len(refreshes):,} refreshes on {world.rows:,} rows",
        {"apply": ours, "bare calls": bare},
        [Figure("apply's rate / bare rate", bare.seconds / ours.seconds, at_least=0.6)],
    )


def _calls(creates: list[Row], refreshes: list[Row]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    pace = WriterSettings()
    for method, actions, size in (
        ("PATCH", refreshes, pace.update_batch),
        ("POST", creates, pace.create_batch),
    ):
        rows = [
            {BY_NAME[name].title: value for name, value in action["values_after"].items()}
            | ({"Id": action["noco_record_id"]} if method == "PATCH" else {})
            for action in actions
        ]
        for start in range(0, len(rows), size):
            yield method, rows[start : start + size]


@contextmanager
def _written_and_taken_back(world: World, creates: list[Row], refreshes: list[Row]) -> Iterator[None]:
    """Checks that the block wrote these actions, and leaves the table as it was for the next to use."""
    table, ids = world.table.relation, [action["noco_record_id"] for action in refreshes]
    with world.connect() as connection:
        connection.execute(f"create temporary table saved (like {table})")
        connection.execute(f"insert into saved select * from {table} where id = any(%s)", [ids])
        try:
            yield
            new = connection.execute(f"select osm_url from {table} where id > %s", [world.rows])
            urls = sorted(action["values_after"]["osm_url"] for action in creates)
            answers.expect(
                "that each create is there once", sorted(row["osm_url"] for row in new) == urls, True
            )
            held = connection.execute(f"select * from {table} where id = any(%s) order by id", [ids])
            wrong = sum(
                row[name] != value
                for row, action in zip(held, refreshes, strict=True)
                for name, value in action["values_after"].items()
                if BY_NAME[name].db_type != "timestamp"
            )
            answers.expect("the number of fields that were not refreshed", wrong, 0)
        finally:
            connection.execute(f"delete from {table} where id > %s or id = any(%s)", [world.rows, ids])
            connection.execute(f"insert into {table} select * from saved")
            connection.execute("delete from nc_audit_v2 where fk_user_id = %s", [world.sandbox.writer_id])


def _call_bare(sandbox: Sandbox, calls: Path) -> None:
    url = f"{sandbox.noco_url}/api/v2/tables/{sandbox.noco_table_id}/records"
    with httpx.Client(headers={"xc-token": sandbox.writer_token}, timeout=120, trust_env=False) as http:
        for method, rows in json.loads(calls.read_text()):
            http.request(method, url, json=rows).raise_for_status()


if __name__ == "__main__":
    _call_bare(Sandbox.open(sys.argv[1]), Path(sys.argv[2]))
