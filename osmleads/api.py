"""The safety decision for other programs. Both functions ask the SQL that plans and the writer ask."""

import os
from collections.abc import Mapping
from typing import Any

from osmleads_core.sidecar.errors import OsmleadsError


def fetch_relationships(
    lead: int | Mapping[str, Any], *, config: str | os.PathLike[str] | None = None
) -> dict[str, Any]:
    """The evidence about a lead, given by its `Id` or as a record. Comments and downstream rows are read live.

    It never raises: a failed lookup gives `{"error": ...}`, from which the decision is `unknown`.
    """
    try:
        from osmleads.config.workspace import Workspace
        from osmleads.explain.lead_safety import look_up_relationships

        workspace = Workspace(config)
        record_id = lead.get("Id", lead.get("id")) if isinstance(lead, Mapping) else lead
        return look_up_relationships(workspace, int(str(record_id))) | {"config": str(workspace.path)}
    except Exception as error:
        return {"error": _cause(error)}


def is_safe_to_delete_noco_lead(
    record: Mapping[str, Any],
    relationships: Mapping[str, Any],
    *,
    config: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """`{"decision": "safe_to_delete" | "protected" | "unknown", "reasons": [...]}`. Treat `unknown` as protected.

    The record may be keyed by titles or by column names. It never raises: what it cannot read gives `unknown`.
    """
    try:
        from osmleads.config.workspace import Workspace
        from osmleads.explain.lead_safety import ask_safety

        if not isinstance(record, Mapping) or not isinstance(relationships, Mapping):
            return _unknown("the record and the relationships must both be mappings")
        if "error" in relationships:
            return _unknown(f"the relationships could not be looked up: {relationships['error']}")
        safety = ask_safety(Workspace(config or relationships.get("config")), record, relationships)
        return {"decision": safety["decision"], "reasons": safety["reasons"]}
    except Exception as error:
        return _unknown(f"the checks could not be made: {_cause(error)}")


def _unknown(reason: str) -> dict[str, Any]:
    return {"decision": "unknown", "reasons": [reason]}


def _cause(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return first_line if isinstance(error, OsmleadsError) else f"{type(error).__name__}: {first_line}"
