{%- set keys = business_key_literals() -%}
{%- set ended_keys = [] -%}
{%- for prefix in query_seed('ended_prefixes', "quote_literal(btrim(prefix) || ':')", 'order by 1') or ["''"] -%}
    {%- for key in keys -%}
        {%- do ended_keys.append(prefix ~ ' || ' ~ key) -%}
    {%- endfor -%}
{%- endfor -%}
select
    coalesce(
        case
            when
                array['yes', 'true', '1'] && string_to_array(lower(translate(concat_ws(
                    '|', tags ->> 'disused', tags ->> 'abandoned', tags ->> 'demolished', tags ->> 'razed',
                    tags ->> 'closed', tags ->> 'vacant'
                ), ' ', '') collate "C"), '|')
                or lower(btrim(tags ->> 'opening_hours') collate "C") in ('closed', 'off')
                or (tags ->> 'opening_hours') collate "C" ~* (
                    '^ *(closed|off) *"[^"]*(permanent|for good|d.finiti|dauerhaft|endg.ltig|voorgoed|na stałe'
                    || '|kalıcı|навсегда|閉店|閉業|永久|폐업)[^"]*" *$'
                )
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
