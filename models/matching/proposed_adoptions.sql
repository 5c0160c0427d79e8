{{ config(pre_hook=prefer_hash_joins()) }}

with leads as not materialized (
    select * from {{ ref('region_leads') }} as leads
    where mapping_id is null and not is_trashed and not exists (
        select 1 from {{ ref('standing_duplicates') }} as duplicates
        where duplicates.noco_record_id = leads.noco_record_id
    )
),

-- Ranks 1 and 2. A row whose columns and URL disagree proposes both objects.
exact as (
    select
        leads.noco_record_id,
        named.osm_type,
        named.osm_id,
        case when leads.column_osm_type is null or leads.column_osm_id is null then 2 else 1 end as match_rank,
        array_remove(array[
            case when leads.column_osm_type = named.osm_type then 'osm_type' end,
            case when leads.column_osm_id = named.osm_id then 'osm_id' end,
            case when (leads.url_osm_type, leads.url_osm_id) = (named.osm_type, named.osm_id) then 'osm_url' end
        ], null) as matched_fields,
        1 as objects_at_rank,
        1 as leads_at_rank
    from leads
    cross join lateral (
        select leads.osm_type, leads.osm_id
        union all
        select leads.column_osm_type, leads.column_osm_id where leads.identity_conflict
    ) as named
    inner join {{ ref('region_objects') }} as objects
        on named.osm_type = objects.osm_type and named.osm_id = objects.osm_id
    where leads.has_own_id
),

pairs as (
    select * from exact
    union all
    select
        ranked.noco_record_id,
        ranked.osm_type,
        ranked.osm_id,
        ranked.match_rank,
        ranked.matched_fields,
        ranked.objects_at_rank,
        ranked.leads_at_rank
    from {{ ref('exact_pairs') }} as ranked
    inner join leads using (noco_record_id)
    where ranked.is_best
),

marked as (
    select
        pairs.*,
        barred.noco_record_id is not null as is_barred,
        min(pairs.match_rank) filter (where barred.noco_record_id is null) over by_lead as best_rank,
        pairs.objects_at_rank - count(barred.osm_id) filter (where pairs.match_rank > 2) over by_lead as open_objects,
        pairs.leads_at_rank - count(barred.osm_id) filter (where pairs.match_rank > 2) over by_object as open_leads,
        -- A no to one side of a collision is not a yes to the other.
        bool_or(barred.rejected_kind = 'collision') over by_lead is true as lost_rival_object,
        bool_or(barred.rejected_kind = 'collision') over by_object is true as lost_rival_lead
    from pairs
    left join {{ ref('barred_pairs') }} as barred using (noco_record_id, osm_type, osm_id)
    window by_lead as (partition by noco_record_id), by_object as (partition by osm_type, osm_id)
),

best as (
    select
        marked.*,
        leads.identity_conflict,
        leads.created_at,
        leads.workflow_count,
        -- A row with an id of its own never moves to another object without a person.
        marked.match_rank > 2 and leads.has_own_id as is_remap,
        taken.noco_record_id as mapped_record_id,
        holders.noco_record_id is not null as is_object_taken,
        holders.noco_record_id is not null and not {{ function('may_be_duplicate') }}(
            leads.name_key, holders.name_key, objects.name_keys, marked.match_rank
        ) as has_other_name
    from marked
    inner join leads using (noco_record_id)
    left join {{ ref('stg_mappings') }} as taken
        on taken.active and marked.osm_type = taken.osm_type and marked.osm_id = taken.osm_id
    left join {{ ref('region_leads') }} as holders
        on taken.noco_record_id = holders.noco_record_id and not holders.is_trashed
    left join {{ ref('region_objects') }} as objects
        on taken.osm_type = objects.osm_type and taken.osm_id = objects.osm_id
    where not marked.is_barred and marked.match_rank = marked.best_rank
),

counted as (
    select
        *,
        case
            when match_rank <= 2 then count(*) filter (where not is_remap) over by_object
            else greatest(count(*) over by_object, open_leads)
        end as rival_leads,
        row_number() over by_merit as place,
        -- What puts it ahead of the next best.
        case
            when lead(noco_record_id) over by_merit is null
                then case when match_rank <= 2 then 'bears_id' else 'same_details' end
            when lead(identity_conflict or open_objects > 1) over by_merit then 'only_clear_fit'
            when match_rank <= 2 and lead(match_rank) over by_merit > 2 then 'bears_id'
            when workflow_count > lead(workflow_count) over by_merit then 'most_work'
            else 'oldest'
        end as advantage,
        not identity_conflict and open_objects <= 1 and not has_other_name as is_clear
    from best
    window
        by_object as (partition by osm_type, osm_id),
        by_merit as (
            by_object
            order by
                (identity_conflict or open_objects > 1) asc,
                (match_rank > 2) asc, workflow_count desc, created_at asc, noco_record_id asc
        )
)

select
    noco_record_id,
    osm_type,
    osm_id,
    match_rank,
    (array[1, 1, 0.99, 0.98, 0.97, 0.95])[match_rank] as confidence,
    matched_fields,
    is_remap,
    mapped_record_id,
    is_object_taken,
    rival_leads,
    greatest(open_objects, 1) as rival_objects,
    array_remove(array[
        case when identity_conflict then 'ids_disagree' end,
        case when open_objects > 1 then 'fits_several' end,
        case when rival_leads > 1 then 'several_leads_fit' end,
        case when lost_rival_object or (lost_rival_lead and not is_object_taken) then 'rival_rejected' end,
        case when is_object_taken then 'already_followed' end,
        case when has_other_name then 'follower_named_otherwise' end,
        case when mapped_record_id is not null and not is_object_taken then 'follower_removed' end
    ], null) as collisions,
    case
        when is_clear and is_object_taken then 'second_row'
        when is_clear and place = 1 then advantage
    end as suggested_because,
    -- Which of two rows with the object's id is kept current is for a person to say.
    is_clear and is_object_taken and match_rank > 2 and not is_remap and not lost_rival_object as is_duplicate
from counted
