with evidenced as (
    select
        *,
        {{ function('lead_evidence') }}(record, osm_type, osm_id, null) || planned_evidence as relationships
    from {{ ref('int_leads_in_question') }}
    {{ computed_once() }}
)

select
    noco_record_id,
    osm_type,
    osm_id,
    is_live,
    is_cleanup,
    is_questioned,
    payload_snapshot_id,
    payload,
    offered,
    record,
    relationships,
    {{ function('field_provenance') }}(record, relationships) as provenance,
    case
        when is_cleanup or not is_live then {{ function('lead_safety') }}(record, relationships, is_cleanup)
    end as safety
from evidenced
