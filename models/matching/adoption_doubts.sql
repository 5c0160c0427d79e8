{{ config(pre_hook=prefer_hash_joins()) }}

with proposed as not materialized (
    select * from {{ ref('proposed_adoptions') }}
),

leads as not materialized (
    select * from {{ ref('region_leads') }}
),

-- What a row named when it was mapped is history, and so is every object that it has been mapped to.
newly_named as (
    select leads.noco_record_id, named
    from leads
    inner join {{ ref('stg_mappings') }} as mappings using (mapping_id)
    cross join unnest({{ named_objects('leads') }}) as named
    where
        leads.has_own_id and not leads.is_trashed
        and named <> {{ osm_ref('mappings.osm_type', 'mappings.osm_id') }}
        and not exists (
            select 1 from {{ source('ledger', 'noco_lead_mapping') }} as earlier
            where
                earlier.noco_record_id = leads.noco_record_id
                and (
                    named = {{ osm_ref('earlier.osm_type', 'earlier.osm_id') }}
                    or earlier.evidence_json -> 'named_objects' ? named
                )
        )
)

select
    case
        when not is_remap then 'collision'
        when not is_object_taken then 'remap'
        else 'duplicate'
    end as kind,
    noco_record_id,
    osm_type,
    osm_id,
    match_rank,
    confidence,
    suggested_because,
    false as concerns_mapping,
    case when is_remap then array['own_id_not_found'] else '{}' end || collisions as reasons,
    jsonb_strip_nulls(jsonb_build_object(
        'matched_fields', matched_fields,
        'rival_leads', rival_leads,
        'rival_objects', rival_objects,
        'mapped_record_id', mapped_record_id
    )) as details
from proposed
where (collisions <> '{}' or is_remap) and not is_duplicate

union all

select
    'collision' as kind,
    noco_record_id,
    split_part(named, '/', 1) as osm_type,
    split_part(named, '/', 2)::bigint as osm_id,
    1 as match_rank,
    1 as confidence,
    null as suggested_because,
    true as concerns_mapping,
    array['names_another'] as reasons,
    '{}' as details
from newly_named

union all

-- A detached row still bears its object's id, so a second row with that id needs a person's word.
select
    'collision' as kind,
    barred.noco_record_id,
    barred.osm_type,
    barred.osm_id,
    1 as match_rank,
    1 as confidence,
    null as suggested_because,
    false as concerns_mapping,
    array['detached_but_named'] as reasons,
    '{"is_detached": true}' as details
from {{ ref('barred_pairs') }} as barred
inner join {{ ref('wanted_objects') }} as wanted using (osm_type, osm_id)
left join {{ ref('lead_mappings') }} as taken using (osm_type, osm_id)
inner join leads on barred.noco_record_id = leads.noco_record_id
where
    barred.ended_reason = 'detached' and barred.rejected_kind is null and taken.osm_id is null
    and leads.has_own_id and not leads.is_trashed and leads.mapping_id is null
    and {{ osm_ref('barred.osm_type', 'barred.osm_id') }} = any({{ named_objects('leads') }})
