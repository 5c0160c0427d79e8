{%- set is_still_wanted -%}
eligibility_state in ('active', 'pending_review') or rule_evidence_json ->> 'reason' in ('not_trading', 'outside_area')
{%- endset -%}
with eligibility as not materialized (
    select * from {{ ref('profile_eligibility') }}
    where {{ cleanup_profile() }} is not null
),

recorded_eligibility as not materialized (
    select * from {{ source('ledger', 'osm_profile_eligibility') }}
    where {{ cleanup_profile() }} is not null
),

-- An object that any other profile or region still wants, now or once it trades, keeps its lead.
-- An area limits only creates, so it takes that from nobody.
out_of_scope as (
    select osm_type, osm_id from eligibility
    where profile_id = {{ cleanup_profile() }} and eligibility_state = 'out_of_scope'
    except
    select osm_type, osm_id from eligibility
    where {{ is_still_wanted }}
    except
    select osm_type, osm_id from recorded_eligibility
    where region_id <> {{ this_region() }} and ({{ is_still_wanted }})
),

taking_rules as materialized (
    select * from {{ ref('profile_conditions') }}
    where profile_id = {{ cleanup_profile() }} and has_taxonomy
),

earlier_tags as (
    select osm_type, osm_id, spans.tags
    from out_of_scope
    inner join {{ source('raw', 'osm_object') }} as spans using (osm_type, osm_id)
),

taken as (
    {{ rule_matches('earlier_tags', 'taking_rules', ['osm_type', 'osm_id']) }}
),

-- By an earlier version of the profile, or by today's when the object had other tags.
once_covered as (
    select osm_type, osm_id from recorded_eligibility
    where profile_id = {{ cleanup_profile() }} and rule_evidence_json ? 'taken_by'
    union
    select osm_type, osm_id from taken
)

select
    osm_type,
    osm_id,
    once_covered.osm_id is null and not objects.is_closed
    and (objects.is_business or {{ function('business_category') }}(objects.tags) is not null) as is_uncovered_business
from out_of_scope
inner join {{ ref('object_payloads') }} as objects using (osm_type, osm_id)
left join once_covered using (osm_type, osm_id)
where objects.is_live
