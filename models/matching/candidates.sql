with proposed as not materialized (
    select * from {{ ref('proposed_adoptions') }}
),

-- Ranks 7 and 8.
resembling as (
    select
        pairs.*,
        taken.noco_record_id as mapped_record_id,
        -- Not where another object fits about as well, or where a row that matches exactly claims a free object.
        pairs.place = 1 and pairs.score >= {{ var('suggested_score') }}
        and pairs.score - lead(pairs.score, 1, -1) over (partition by pairs.noco_record_id order by pairs.place) >= 0.02
        and (taken.has_lead or claimed.osm_id is null) is true as is_suggested
    from {{ ref('similar_pairs') }} as pairs
    inner join {{ ref('region_leads') }} as leads using (noco_record_id)
    left join {{ ref('lead_mappings') }} as taken on pairs.osm_type = taken.osm_type and pairs.osm_id = taken.osm_id
    left join (select distinct osm_type, osm_id from proposed) as claimed
        on pairs.osm_type = claimed.osm_type and pairs.osm_id = claimed.osm_id
    where leads.mapping_id is null and not exists (
        select 1 from proposed where proposed.noco_record_id = pairs.noco_record_id
    )
),

matches as (
    select * from resembling
    where not exists (
        select 1 from {{ ref('barred_pairs') }} as barred
        where (barred.noco_record_id, barred.osm_type, barred.osm_id)
            = (resembling.noco_record_id, resembling.osm_type, resembling.osm_id)
    )
),

every_kind as (
    select * from {{ ref('answered_doubts') }}

    union all

    select
        'match', noco_record_id, matches.osm_type, matches.osm_id, 'ambiguous',
        case when {{ named_objects('leads') }} <> '{}' then 'remapped' else 'high_confidence' end,
        matches.match_rank, matches.score, matches.is_suggested, null,
        greatest(matches.score, case when matches.caution is not null then {{ var('caution_score') }} end)
        >= settings.hold_score, false,
        {{ pair_evidence('leads', 'table_rows', 'objects') }} || jsonb_strip_nulls(jsonb_build_object(
            'reasons', matches.reasons, 'place', matches.place, 'distance_m', round(matches.distance_m),
            'mapped_record_id', matches.mapped_record_id, 'caution', matches.caution, 'weights', matches.weights,
            'suggested_because', case when matches.is_suggested then 'likely_match' end
        )),
        '{}', {{ pair_hash('leads', 'objects') }}
    from matches
    left join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
    inner join {{ ref('region_leads') }} as leads using (noco_record_id)
    left join {{ ref('stg_leads') }} as table_rows using (noco_record_id)
    cross join {{ source('raw', 'setting') }} as settings

    union all

    select
        rejected_kind, noco_record_id, osm_type, osm_id, 'rejected', null, null, null, false, 'rejected', false, false,
        '{}', '{}', null
    from {{ ref('barred_pairs') }}
    where rejected_kind is not null

    union all

    -- Rank 9.
    select
        'unmatched', leads.noco_record_id, null, null,
        case when leads.identity_conflict then 'collision' else 'unmatched' end,
        null, 9, null, false, null, false, false,
        jsonb_build_object('reasons', array[
            case
                when leads.identity_conflict then 'ids_disagree'
                when leads.is_own_id_here then 'parted_from_own'
                when leads.has_own_id then 'id_never_seen'
                else 'nothing_matches'
            end
        ] || leads.problems),
        '{}', leads.compared_hash
    from {{ ref('region_leads') }} as leads
    where
        not leads.is_trashed and not leads.belongs_elsewhere
        and not exists (
            select 1 from {{ ref('lead_mappings') }} as mappings where mappings.noco_record_id = leads.noco_record_id
        )
        and not exists (
            select 1 from {{ ref('lead_duplicates') }} as duplicates
            where duplicates.noco_record_id = leads.noco_record_id
        )
        and not exists (
            select 1 from {{ ref('answered_doubts') }} as doubts where doubts.noco_record_id = leads.noco_record_id
        )
        and not exists (select 1 from matches where matches.noco_record_id = leads.noco_record_id)
)

select
    *,
    md5(row(
        kind, noco_record_id, osm_type, osm_id, compared_hash, match_rank, confidence, is_suggested, holds_lead,
        evidence_json -> 'reasons', evidence_json -> 'mapped_record_id', evidence_json -> 'suggested_because'
    )::text) as fingerprint
from every_kind
