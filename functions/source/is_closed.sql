{%- set keys = business_key_literals(ref('business_keys')) -%}
{%- set ended_keys = [] -%}
{%- for prefix in ('disused', 'abandoned', 'was', 'closed', 'former', 'demolished', 'razed', 'removed', 'destroyed') -%}
    {%- for key in keys -%}
        {%- do ended_keys.append("'" ~ prefix ~ ":' || " ~ key) -%}
    {%- endfor -%}
{%- endfor -%}
select
    coalesce(
        case
            when
                'yes' in (tags ->> 'disused', tags ->> 'abandoned', tags ->> 'closed', tags ->> 'vacant')
                or lower(btrim(tags ->> 'opening_hours') collate "C") in ('closed', 'off')
                or tags ->> 'operational_status' = 'closed'
                or lower((tags ->> 'name') collate "C") like any(array['%(closed)', '%(permanently closed)'])
                then true
            when {{ function('business_category') }}(tags) is null
                then
                    tags ?| array[{{ ended_keys | join(', ') }}]
                    {%- for key in keys %}
                        or btrim(tags ->> {{ key }}) = any({{ vacant_values() }})
                    {%- endfor %}
            -- Beside a live business a prefixed key tells of an earlier tenant, unless it repeats the live tag.
            when not tags ?| array['disused:name', 'abandoned:name', 'old_name']
                then
                    false
                    {%- for key in keys %}
                        or (
                            tags ? {{ key }}
                            and tags ->> {{ key }} in (
                                tags ->> ('disused:' || {{ key }}), tags ->> ('abandoned:' || {{ key }})
                            )
                        )
                    {%- endfor %}
        end,
        false
    )
