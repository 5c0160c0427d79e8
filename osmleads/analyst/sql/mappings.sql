-- Each mapping of the build, and whether these rules would add or remove it.
select
    case
        when built.mapping_id is null then 'added'
        when doubts.cause = 'the rules changed' then 'removed'
        else 'same'
    end as change,
    built.adoption_rule as kind, built.noco_record_id, built.osm_type, built.osm_id,
    null::text as name, '{}'::jsonb as before, '{}'::jsonb as after
from {{ schema }}.lead_mappings as built
left join {{ schema }}.mappings_in_doubt as doubts using (mapping_id)
