"""Copies a build's mappings, baselines and candidates to the ledger. The models have made every decision."""

from osmleads.dbt_runner import region_schema
from osmleads.version import CODE_VERSION
from osmleads.workspace import Workspace
from sidecar.connection import Connection

_STATEMENTS = (
    """
    update ledger.noco_lead_mapping as mapping set last_confirmed_at = now()
    from {schema}.lead_mappings as built
    join {schema}.int_objects_seen as objects using (osm_type, osm_id)
    where mapping.id = built.mapping_id and built.has_lead and objects.is_live and mapping.last_confirmed_at < (
        select max(parser_completed_at) from ledger.source_snapshot where region_id = %(region)s and is_in_sequence
    )
    """,
    """
    insert into ledger.noco_lead_mapping (
        noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence, evidence_json,
        first_mapped_at, last_confirmed_at
    )
    select
        %(table_id)s, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
        evidence_json || jsonb_build_object(
            'run_id', %(run_id)s::text, 'code_version', %(code_version)s::text, 'rule_version', %(rules_hash)s::text
        ),
        now(), now()
    from {schema}.lead_mappings where mapping_id is null order by noco_record_id
    """,
    """
    insert into ledger.business_identity (
        normalized_name, normalized_domain, normalized_phone, normalized_address, country, city, geohash,
        identity_hash
    )
    select * from {schema}.business_identities as built
    where not exists (select from ledger.business_identity where identity_hash = built.identity_hash)
    order by identity_hash
    """,
    """
    update ledger.noco_source_baseline set superseded_at = now()
    where id in (select previous_baseline_id from {schema}.int_baselines_new)
    """,
    """
    insert into ledger.noco_source_baseline (
        noco_table_id, noco_record_id, mapping_id, source_snapshot_id, previous_baseline_id, source_payload_json,
        source_payload_hash, raw_tags_json_hash, source_owned_field_hashes, source_owned_field_values, valid_from,
        code_version, rule_version, provenance_evidence_json
    )
    select
        mapping.noco_table_id, noco_record_id, mapping.id, payload_snapshot_id, previous_baseline_id, payload,
        md5(payload::text), md5(field_values ->> 'raw_tags_json'), ledger.field_hashes(field_values), field_values,
        now(), %(code_version)s, %(rules_hash)s, evidence
    from {schema}.int_baselines_new
    join ledger.noco_lead_mapping as mapping using (noco_record_id)
    where mapping.active order by noco_record_id
    """,
    """
    select count(ledger.append_baseline(
        mapping.id, payload_snapshot_id, payload, field_values, evidence, %(code_version)s, %(rules_hash)s
    ))
    from {schema}.int_baselines_renewed
    join ledger.noco_lead_mapping as mapping using (noco_record_id)
    where mapping.active
    """,
    """
    insert into ledger.adoption_candidate (
        noco_table_id, noco_record_id, candidate_osm_type, candidate_osm_id, result_status, proposed_outcome,
        confidence, evidence_json, collision_details_json, run_id, created_at, kind, match_rank, is_suggested,
        holds_lead, compared_hash, fingerprint
    )
    select
        %(table_id)s, noco_record_id, osm_type, osm_id, result_status, proposed_outcome,
        confidence, evidence_json, collision_details_json, %(run_id)s, now(), kind, match_rank, is_suggested,
        holds_lead, compared_hash, fingerprint
    from {schema}.candidates as built
    where decision is null and not exists (
        select from ledger.adoption_candidate where fingerprint = built.fingerprint and review_outcome is null
    )
    order by kind = 'unmatched', kind, noco_record_id, confidence desc, osm_type, osm_id
    """,
    """
    with proposed as (
        select stored.id
        from {schema}.candidates as built
        join ledger.adoption_candidate as stored using (fingerprint)
        where built.decision is null and stored.review_outcome is null
    ),
    listed as (
        select candidate_id from ledger.open_candidate where region_id = %(region)s
    ),
    -- Not anti-joins: for a list that was empty until now, the planner would choose a quadratic loop.
    lapsed as (
        delete from ledger.open_candidate
        where region_id = %(region)s and candidate_id in (table listed except table proposed)
    )
    insert into ledger.open_candidate
    select %(region)s, id from (table proposed except table listed) as added
    """,
)
_ANALYZE_KEYS = """
    analyze ledger.noco_lead_mapping (id, noco_record_id, osm_type, osm_id, active),
        ledger.noco_source_baseline (id, mapping_id, superseded_at),
        ledger.adoption_candidate (id, fingerprint, review_outcome), ledger.open_candidate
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
    for statement in _STATEMENTS:
        written = connection.execute(statement.format(schema=region_schema(region)), parameters).rowcount
        # The next statement joins what this one added, and would take a first month's table for empty.
        if written > 10_000:
            connection.execute(_ANALYZE_KEYS)
