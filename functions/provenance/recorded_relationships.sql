select
    {{ function('lead_evidence') }}(record, mappings.osm_type, mappings.osm_id, live) || jsonb_build_object(
        'mapping', case when mappings.active then {{ mapping_evidence('mappings', 'mappings.id') }} end,
        'baseline', (
            select
                jsonb_build_object(
                    'id', baselines.id,
                    'values', baselines.source_owned_field_values,
                    'evidence', baselines.provenance_evidence_json
                )
            from {{ source('ledger', 'noco_source_baseline') }} as baselines
            where baselines.mapping_id = mappings.id and baselines.superseded_at is null
        ),
        'presence', {{ function('recorded_presence') }}(mappings.osm_type, mappings.osm_id),
        'open_questions', array(
            select distinct candidates.kind
            from {{ source('ledger', 'adoption_candidate') }} as candidates
            inner join {{ source('ledger', 'listed_candidate') }} as listed on candidates.id = listed.candidate_id
            where
                candidates.noco_record_id = mappings.noco_record_id
                and candidates.review_outcome is null
                and candidates.holds_lead
            order by 1
        )
    )
from (select (record ->> 'id')::bigint as noco_record_id) as asked
left join {{ source('ledger', 'mapping_in_force') }} as mappings using (noco_record_id)
