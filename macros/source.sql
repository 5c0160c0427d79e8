{# The business keys in their order, as SQL literals. #}
{% macro business_key_literals() -%}
    {{ return(query_seed(
        'business_keys', 'quote_literal(btrim(key))', 'where key is not null order by position, key collate "C"'
    ) or ["''"]) }}
{%- endmacro %}


{# What mappers put under a business key when no business is there. #}
{% macro vacant_values() -%}
    array['vacant', 'closed', 'disused', 'abandoned', 'empty']
{%- endmacro %}


{# A business key's value, or null where it names no business. #}
{% macro business_value(key) -%}
    case
        when btrim(tags ->> {{ key }}) <> all({{ vacant_values() }} || array['', 'no']) then btrim(tags ->> {{ key }})
    end
{%- endmacro %}


{# A text's words in lower case, with their accents and without numbers or dates. #}
{% macro lower_words(text) -%}
    regexp_split_to_array(
        {{ function('lower_text') }}({{ text }}) collate "C",
        '[ -@[-`{-\u00bf\u2000-\u2bff\u3000-\u3020\uff01-\uff20\uff3b-\uff3d年月日]+'
    )
{%- endmacro %}


{# Adds a sign to the variable `signs`, unless it says nothing or an earlier one says the same. #}
{% macro add_sign(says, evidence, tag) -%}
    signs := jsonb_build_object(
        coalesce({{ says }}, 'nothing'), jsonb_build_object('evidence', {{ evidence }}, 'tag', left({{ tag }}, 200))
    ) || signs;
{%- endmacro %}


{# The tags whose meaning changes with the date alone, so that their objects are judged again each month. #}
{% macro date_tags(as_list=false) -%}
    {%- set keys = ['start_date', 'opening_date', 'reopening_date', 'end_date'] -%}
    {{ return(keys if as_list else 'array' ~ keys) }}
{%- endmacro %}


{# osmleads refuses to build under a known version whose rules have changed. #}
{% macro approved_profile_versions() -%}
    select profile_id, profile_version from {{ source('ledger', 'profile_version') }}
    where approved_at is not null
    union
    select profile_id, version as profile_version from {{ ref('shipped_profile_versions') }}
{%- endmacro %}


{# How a tag's date, which may be a year or a month, compares with a time: `<` only once all of it is over. #}
{% macro tagged_date_is(key, operator, time) -%}
    {%- if key not in date_tags(as_list=true) %}{{ exceptions.raise_compiler_error('Add ' ~ key ~ ' to date_tags.') }}{% endif -%}
    (
        (tags ->> '{{ key }}') collate "C" ~ '^[0-9]{4}(-[0-9]{2}){0,2}$'
        and (tags ->> '{{ key }}') collate "C"
        {{ operator }} left(to_char({{ time }} at time zone 'UTC', 'YYYY-MM-DD'), length(tags ->> '{{ key }}'))
    )
{%- endmacro %}


{# The members of a list, as rules compare them: trimmed, and with A to Z in lower case. #}
{% macro listed_values(text, separator) -%}
    case
        when strpos({{ text }}, '{{ separator }}') = 0 then array[lower(btrim({{ text }}) collate "C")]
        else regexp_split_to_array(lower(btrim({{ text }}) collate "C"), ' *[{{ separator }}] *')
    end
{%- endmacro %}


{#
    One row for each row of `objects` and rule of `rules` that it meets. The join is on the tag, so more rules
    cost little. The fence keeps the planner from splitting a tag's value again for each rule.
#}
{% macro rule_matches(objects, rules, columns) -%}
    select
        {% for column in columns %}tagged.{{ column }}, {% endfor %}
        rules.profile_id, rules.rule_id, rules.effect, rules.priority, rules.has_taxonomy,
        rules.tag_key, rules.tag_value = '*' as is_wildcard, tagged.tags ->> rules.tag_key as tag_value
    from (
        select objects.*, keys.tag_key, unnest({{ comparable_values('objects.tags ->> keys.tag_key') }}) as tag_value
        from {{ objects }} as objects
        cross join lateral unnest((select array_agg(distinct tag_key) from {{ rules }})) as keys (tag_key)
        where objects.tags ? keys.tag_key
        {{ computed_once() }}
    ) as tagged
    inner join {{ rules }} as rules using (tag_key, tag_value)
    where
        case
            when rules.requirements is null then true
            when tagged.tags ?| rules.required_keys
                then {{ function('meets_requirements') }}(tagged.tags, rules.requirements)
        end
{%- endmacro %}


{# An object's rows in a table of all regions, by its index: the cost follows this region's size alone. #}
{% macro rows_of_object(table, objects) -%}
    lateral (
        select * from {{ table }} as own
        where own.osm_id = {{ objects }}.osm_id and own.osm_type = {{ objects }}.osm_type
        {{ computed_once() }}
    )
{%- endmacro %}


{# `*` stands for any value but a blank or `no`. #}
{% macro comparable_values(value) -%}
    {{ listed_values(value, ';') }}
    || case when lower(btrim({{ value }}) collate "C") not in ('', 'no') then array['*'] end
{%- endmacro %}


{#
    A model's pre-hook. PostgreSQL takes a join of two CTEs on several keys for a handful of rows, and then picks
    a loop that is quadratic. A hash join stays linear however wrong the guess is.
#}
{% macro prefer_hash_joins() -%}
    {{ return(
        'set local enable_nestloop = off; set local enable_mergejoin = off; set local enable_memoize = off'
    ) }}
{%- endmacro %}


{# The tags of a row that has a `tags_hash`, for the few rows that need more than `payload_keys` has. #}
{% macro tags_of(row) -%}
    (select stored.tags from {{ source('ledger', 'osm_tags') }} as stored where stored.tags_hash = {{ row }}.tags_hash)
{%- endmacro %}
