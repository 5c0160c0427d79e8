with drafts as not materialized (
    {{ all_drafts() }}
),

-- Its subject is worked out anew, so that a change of that rule loses no rejection.
rejections as materialized (
    select
        decision_id,
        kind,
        noco_record_id,
        osm_type::text as osm_type,
        osm_id,
        fingerprint,
        evidence_json #>> '{keys,name_key}' as name_key,
        {{ function('action_subject') }}(kind, values_before, evidence_json) as subject
    from {{ source('ledger', 'rejection') }}
    where not is_lifted and undoes_action_id is null
),

-- A business is known by its object, by its lead through every remap, and by the other objects that stand for it.
of_business as (
    {%- for key in ['osm_type, osm_id', 'noco_record_id'] %}
        select
            drafts.fingerprint,
            rejections.decision_id,
            drafts.fingerprint = rejections.fingerprint
            or {{ function('action_subject') }}(drafts.kind, drafts.values_before, drafts.evidence_json)
            = rejections.subject as is_same
        from drafts
        inner join rejections using ({{ key }})
        union all
    {%- endfor %}
    select
        drafts.fingerprint,
        rejections.decision_id,
        -- The rejected object may carry another business by now.
        rejections.kind = 'create' and (pairs.standing = 'rejected' or objects.name_key = rejections.name_key)
            as is_same
    from {{ ref('business_pairs') }} as pairs
    inner join rejections on pairs.known_osm_type = rejections.osm_type and pairs.known_osm_id = rejections.osm_id
    inner join {{ ref('drafted_creates') }} as drafts
        on pairs.osm_type = drafts.osm_type and pairs.osm_id = drafts.osm_id
    left join {{ ref('region_objects') }} as objects
        on rejections.osm_type = objects.osm_type and rejections.osm_id = objects.osm_id
    where pairs.standing in ('wanted', 'leadless', 'rejected')
)

select
    fingerprint,
    coalesce(max(decision_id) filter (where is_same) > coalesce((
        select newest.id from ledger.newest_decision(of_business.fingerprint) as newest
        where newest.decision = 'approved'
    ), 0), false) as is_rejected
from of_business
group by fingerprint
