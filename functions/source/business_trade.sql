{%- set non_trades = seed_lookup(
    'non_trades', "btrim(key) || '=' || tag_value", joined=listed_in('tag_values', 'tag_value')
) -%}
select
    coalesce(
        -- A hotel's bar and restaurant are the hotel's.
        case
            when tags ->> 'tourism' in ('hotel', 'motel', 'resort', 'guest_house', 'hostel') then tags ->> 'tourism'
            when tags ->> 'leisure' = 'resort' then 'resort'
        end,
        {%- for key in business_key_literals() %}
            case
                when not {{ non_trades }} ? ({{ key }} || '=' || btrim(tags ->> {{ key }}))
                    then {{ business_value(key) }}
            end,
        {%- endfor %}
        null
    )
