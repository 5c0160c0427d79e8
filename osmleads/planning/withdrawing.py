"""Takes decisions back, so that their rows wait again. What has been written to NocoDB on one is left to `undo`."""

from collections import defaultdict
from collections.abc import Collection

from osmleads.deciders import named_person
from osmleads.planning.parting import attach_again, mark_reopened, reopen
from osmleads.planning.resolving import find_candidates
from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_core.sidecar.locks import recording_lock
from osmleads_core.statements import statement


def withdraw_decisions(connection: Connection, by: str, decision_ids: Collection[int]) -> int:
    """Of those rows of `action_decision` that still stand and were not sent. Returns their number."""
    values = {"ids": list(decision_ids), "by": named_person(by)}
    with recording_lock(connection):
        [row] = connection.execute(statement(__file__, "withdraw_decisions"), values, prepare=False)
    return int(row["withdrawn"])


def withdraw_answers(connection: Connection, by: str, ids: Collection[int], note: str | None = None) -> int:
    """Reopens candidates at once, under new ids, and returns their number.

    The mappings that an answer ended come back. Unlike `detach`, it ends a mapping without barring the pair.
    """
    by = named_person(by)
    with recording_lock(connection), connection.transaction():
        by_obstacle = defaultdict(list)
        for row in find_candidates(connection, ids):
            if row["answer_obstacle"] != "reopened":
                by_obstacle[row["reopening_obstacle"]].append(row["id"])
        values = {"ids": by_obstacle["became_mapping"], "by": by}
        unmapped = scalar(connection, statement(__file__, "withdraw_mappings"), values)
        values["ids"] = unmapped + by_obstacle["lead_released"] + by_obstacle["freed_object"]
        displaced = connection.execute(statement(__file__, "displaced_mappings"), values).fetchall()
        for mapping in displaced:
            attach_again(connection, by, mapping["id"])
        reversed_ids = list({*unmapped, *(mapping["candidate_id"] for mapping in displaced)})
        mark_reopened(connection, by, reversed_ids, note)
        reopen(connection, by, by_obstacle[None], note)
        values["ids"] = withdrawn = reversed_ids + by_obstacle[None]
        for name in ("unsettle_rivals", "ask_again"):
            connection.execute(statement(__file__, name), values, prepare=False)
    return len(withdrawn)
