with approved_versions as (
    {{ approved_profile_versions() }}
),

profiles as materialized (
    select
        btrim(profiles.profile_id) as profile_id,
        btrim(profiles.version) as profile_version,
        coalesce(lower(btrim(profiles.retired) collate "C") in ('yes', 'true', '1'), false) as is_retired,
        (btrim(profiles.profile_id), btrim(profiles.version)) in (select * from approved_versions) as is_approved,
        array(
            select distinct unnest(rules.tag_key || rules.required_keys) from {{ ref('profile_conditions') }} as rules
            where rules.profile_id = btrim(profiles.profile_id)
        ) || array['name', 'brand'] as read_keys,
        -- Whether an object is a chain's depends on the others, so the cache cannot know it.
        (
            select jsonb_build_array(rules.effect, rules.rule_id, rules.tag_key || '=yes')
            from {{ ref('profile_conditions') }} as rules
            where rules.profile_id = btrim(profiles.profile_id) and rules.tag_key = 'osmleads:chain'
            order by rules.effect, rules.rule_id
            limit 1
        ) as chain_rule
    from {{ ref('profiles') }} as profiles
    inner join {{ source('raw', 'region_setting') }} as region on btrim(profiles.profile_id) = any(region.profiles)
    where region.region_id = {{ this_region() }}
),

decisions as (
    select distinct on (osm_id, osm_type, profile_id) *
    from {{ source('ledger', 'eligibility_decision') }}
    order by osm_id asc, osm_type asc, profile_id asc, id desc
),

ruled as (
    select
        objects.osm_type,
        objects.osm_id,
        objects.tags_hash,
        objects.is_closed,
        objects.is_outside_area,
        profiles.*,
        objects.lifecycle,
        payloads.name <> '' as is_named,
        payloads.why_no_business,
        {%- for part in ['effect', 'rule_id', 'tag'] %}
        case
            when objects.is_chain and own.rule ->> 3 is not null and own.rule ->> 0 <> 'exclude'
                then coalesce(profiles.chain_rule, own.rule)
            else own.rule
        end ->> {{ loop.index0 }} as {{ part }},
        {%- endfor %}
        own.rule ->> 3 as taken_by
    from {{ ref('region_objects') }} as objects
    inner join {{ ref('payload_keys') }} as payloads using (payload_key)
    cross join profiles
    cross join lateral (
        select case when not profiles.is_retired then payloads.profile_rules -> profiles.profile_id end as rule
    ) as own
),

compared as (
    select
        ruled.*,
        case
            when taken_by is null then null
            when lifecycle ->> 'state' = 'unclear' then 'may_have_ended'
            else lifecycle ->> 'pause'
        end as idle_reason,
        decisions.decision,
        decisions.decided_by,
        decisions.compared_hash as decided_hash,
        case
            when taken_by is not null and (effect = 'review' or decisions.id is not null or not is_approved)
                then (
                    select md5(jsonb_object_agg(key, value)::text) from jsonb_each({{ tags_of('ruled') }})
                    where key = any(read_keys)
                )
        end as compared_hash
    from ruled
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
            when why_no_business is not null then 'no_business'
            when decision = 'excluded' and decided_hash = compared_hash then 'rejected'
            when idle_reason is not null then 'not_trading'
            when not is_approved then 'version_not_approved'
            when effect = 'include' then 'include_rule'
            when decision = 'active' and decided_hash = compared_hash then 'accepted'
            else 'review_rule'
        end as reason
    from compared
),

stated as (
    select
        *,
        case
            when reason in ('include_rule', 'accepted') then 'active'
            when reason in ('no_rule', 'profile_retired') then 'out_of_scope'
            when reason in ('exclude_rule', 'closed', 'unnamed', 'no_business', 'rejected', 'not_trading')
                then 'excluded'
            else 'pending_review'
        end as state_inside
    from judged
),

-- The area has the last word, and only on what could become a lead. So it puts nothing out of scope.
placed as (
    select *, is_outside_area and state_inside in ('active', 'pending_review') as is_left_out
    from stated
)

select
    {{ this_region() }}::text as region_id,
    osm_type,
    osm_id,
    profile_id,
    profile_version,
    case when is_left_out then 'excluded' else state_inside end as eligibility_state,
    case
        when reason = 'no_rule' then '{"reason": "no_rule"}'::jsonb
        else
            jsonb_strip_nulls(jsonb_build_object(
                'reason', case when is_left_out then 'outside_area' else reason end,
                'state_inside', case when is_left_out then state_inside end,
                'why_not_trading', idle_reason,
                'why_no_business', why_no_business,
                'rule', rule_id,
                'tag', tag,
                'taken_by', taken_by,
                'compared_hash', compared_hash,
                'decided_by', case when reason in ('accepted', 'rejected') then decided_by end
            ))
    end as rule_evidence_json
from placed
