{{ kept(['osm_type', 'osm_id'], follows=['int_objects_versioned']) }}
{{ config(pre_hook=prefer_hash_joins()) }}

with objects as not materialized (
    select * from {{ touched(ref('int_objects_seen')) }}
),

approved_versions as (
    {{ approved_profile_versions() }}
),

all_rules as (
    select * from {{ ref('int_profile_rules_parsed') }}
),

profiles as materialized (
    select
        btrim(profiles.profile_id) as profile_id,
        btrim(profiles.version) as profile_version,
        coalesce(lower(btrim(profiles.retired) collate "C") in ('yes', 'true', '1'), false) as is_retired,
        (btrim(profiles.profile_id), btrim(profiles.version)) in (select * from approved_versions) as is_approved,
        array(
            select distinct unnest(rules.tag_key || rules.required_keys) from all_rules as rules
            where rules.profile_id = btrim(profiles.profile_id)
        ) || array['name', 'brand'] as read_keys
    from {{ ref('profiles') }} as profiles
    inner join {{ source('raw', 'region_setting') }} as region on btrim(profiles.profile_id) = any(region.profiles)
    where region.region_id = {{ this_region() }}
),

rules as materialized (
    select all_rules.*
    from all_rules
    inner join profiles using (profile_id)
    where not profiles.is_retired
),

matches as (
    {{ rule_matches('objects', 'rules', ['osm_type', 'osm_id']) }}
),

-- An exclusion outranks a review, and a review an inclusion.
deciding_rules as (
    select distinct on (osm_id, osm_type, profile_id)
        osm_type,
        osm_id,
        profile_id,
        effect,
        rule_id,
        tag_key || '=' || tag_value as tag,
        first_value(case when has_taxonomy then rule_id end) over (
            partition by osm_id, osm_type, profile_id
            order by not has_taxonomy, priority, is_wildcard, rule_id collate "C"
        ) as taken_by
    from matches
    order by
        osm_id, osm_type, profile_id, array_position(array['exclude', 'review', 'include'], effect),
        priority, is_wildcard, rule_id collate "C"
),

decisions as (
    select distinct on (osm_id, osm_type, profile_id) *
    from {{ source('ledger', 'eligibility_decision') }}
    order by osm_id asc, osm_type asc, profile_id asc, id desc
),

compared as (
    select
        objects.osm_type,
        objects.osm_id,
        profiles.profile_id,
        profiles.profile_version,
        profiles.is_retired,
        profiles.is_approved,
        objects.is_closed,
        case
            when deciding_rules.taken_by is not null
                then {{ function('why_not_trading') }}(objects.tags, objects.payload_seen_at)
        end as why_not_trading,
        {{ function('business_name') }}(objects.tags) is not null as is_named,
        deciding_rules.effect,
        deciding_rules.rule_id,
        deciding_rules.tag,
        deciding_rules.taken_by,
        decisions.decision,
        decisions.decided_by,
        decisions.compared_hash as decided_hash,
        case
            when
                deciding_rules.taken_by is not null
                and (deciding_rules.effect = 'review' or decisions.id is not null or not profiles.is_approved)
                then (
                    select md5(jsonb_object_agg(keys.tag_key, objects.tags -> keys.tag_key)::text)
                    from unnest(profiles.read_keys) as keys (tag_key)
                    where objects.tags ? keys.tag_key
                )
        end as compared_hash
    from objects
    cross join profiles
    left join deciding_rules using (osm_id, osm_type, profile_id)
    left join decisions using (osm_id, osm_type, profile_id)
    {{ computed_once() }}
),

judged as (
    select
        *,
        case
            when is_retired then 'profile_retired'
            when effect = 'exclude' then 'exclude_rule'
            when taken_by is null then 'no_rule'
            when is_closed then 'closed'
            when not is_named then 'unnamed'
            when decision = 'excluded' and decided_hash = compared_hash then 'rejected'
            when why_not_trading is not null then 'not_trading'
            when not is_approved then 'version_not_approved'
            when effect = 'include' then 'include_rule'
            when decision = 'active' and decided_hash = compared_hash then 'accepted'
            else 'review_rule'
        end as reason
    from compared
)

select
    {{ this_region() }}::text as region_id,
    osm_type,
    osm_id,
    profile_id,
    profile_version,
    case
        when reason in ('include_rule', 'accepted') then 'active'
        when reason in ('no_rule', 'profile_retired') then 'out_of_scope'
        when reason in ('exclude_rule', 'closed', 'unnamed', 'rejected', 'not_trading') then 'excluded'
        else 'pending_review'
    end as eligibility_state,
    case
        when reason = 'no_rule' then '{"reason": "no_rule"}'::jsonb
        else
            jsonb_strip_nulls(jsonb_build_object(
                'reason', reason,
                'why_not_trading', why_not_trading,
                'rule', rule_id,
                'tag', tag,
                'taken_by', taken_by,
                'compared_hash', compared_hash,
                'decided_by', case when reason in ('accepted', 'rejected') then decided_by end
            ))
    end as rule_evidence_json
from judged
