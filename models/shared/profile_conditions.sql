select
    btrim(rules.profile_id) as profile_id,
    btrim(rules.rule_id) as rule_id,
    lower(btrim(rules.effect) collate "C") as effect,
    btrim(rules.tag_key) as tag_key,
    listed.tag_value,
    coalesce(nullif(btrim(rules.priority), '')::integer, 100) as priority,
    coalesce(btrim(rules.query_name) <> '', false) as has_taxonomy,
    (
        select
            jsonb_agg(jsonb_build_object(
                'keys', regexp_split_to_array(btrim(split_part(conditions.condition, '=', 1)), ' *[|] *'),
                'values', {{ listed_values("split_part(conditions.condition || '=*', '=', 2)", '|') }}
            ))
        from string_to_table(btrim(rules.requires), '&') as conditions (condition)
    ) as requirements,
    regexp_split_to_array(btrim(regexp_replace(rules.requires, '=[^&]*', '', 'g')), ' *[|&] *') as required_keys
from {{ ref('profile_rules') }} as rules
cross join lateral (select distinct unnest({{ listed_values('rules.tag_values', '|') }}) as tag_value) as listed
