select
    kind,
    noco_record_id,
    osm_type,
    osm_id,
    left(evidence_json ->> 'name', 500) as name,
    holds,
    coalesce(evidence_json #> '{safety,reasons}', to_jsonb(holds)) as reasons,
    evidence_json -> 'twins' as twins
from ({{ drafted_actions() }}) as drafts
where holds is distinct from '{}'
