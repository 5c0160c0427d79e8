"""Copies what a build decided about leads to the ledger. The models have made every decision."""

from osmleads.config.workspace import Workspace
from osmleads.dbt.runner import SHARED_SCHEMA, region_schema
from osmleads.version import CODE_VERSION
from osmleads_core.sidecar.connection import ANALYZED_FROM, Connection
from osmleads_core.statements import statement

# The files in sql/, in the order in which they must run.
_STATEMENTS = (
    "record_mappings",
    "end_lapsed_links",
    "record_links",
    "record_identities",
    "supersede_baselines",
    "record_baselines",
    "renew_baselines",
    "record_candidates",
    "mark_questions",
    "list_open_candidates",
    "regroup_candidates",
    "record_unmatched",
    "list_unmatched",
)
_ANALYZE_KEYS = """
    analyze ledger.stored_mapping (id, noco_record_id, osm_type, osm_id, active),
        ledger.stored_baseline (id, mapping_id, superseded_at, tags_hash, proofs_hash), ledger.field_proofs,
        ledger.stored_candidate (id, fingerprint, review_outcome), ledger.listed_candidate, ledger.unmatched_lead
"""


def record_leads(connection: Connection, workspace: Workspace, region: str, run_id: str) -> None:
    """Runs inside the caller's transaction."""
    parameters = {
        "region": region,
        "run_id": run_id,
        "table_id": workspace.settings.noco.table_id,
        "code_version": CODE_VERSION,
        "rules_hash": workspace.rules.hash,
    }
    for name in _STATEMENTS:
        query = statement(__file__, name, schema=region_schema(region), shared=SHARED_SCHEMA)
        written = connection.execute(query, parameters).rowcount
        # The next statement joins what this one added, and would take a first month's table for empty.
        if written > ANALYZED_FROM:
            connection.execute(_ANALYZE_KEYS)


def record_standings(connection: Connection, region: str) -> None:
    query = statement(__file__, "record_standings", schema=region_schema(region))
    if connection.execute(query, {"region": region}).rowcount > ANALYZED_FROM:
        connection.execute("analyze ledger.lead_standing")
    for name in ("record_holds", "record_withheld"):
        connection.execute(statement(__file__, name, schema=region_schema(region)), {"region": region})
