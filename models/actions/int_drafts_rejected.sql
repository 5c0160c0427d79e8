-- The ledger has the rule, since `apply` follows it too.
with doubted as materialized (
    select
        osm_type,
        osm_id,
        fingerprint,
        {{ function('action_subject') }}(kind, values_before, evidence_json) as subject
    from ({{ all_drafts() }}) as drafts
    where (osm_type, osm_id) in (
        select rejected.osm_type, rejected.osm_id from {{ ref('stg_rejected_actions') }} as rejected
    )
)

select doubted.fingerprint
from doubted
cross join ledger.rejection_of(doubted.osm_type, doubted.osm_id, doubted.fingerprint, doubted.subject) as rejection
where not rejection.is_lifted
