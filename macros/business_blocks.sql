{#
    The blocks of each row of `businesses`: a site, a phone, a name with an address, or the start of a word of any name
    in a grid cell. A business is in all cells that its outline may reach, and in all within `metres`.
#}
{% macro business_blocks(businesses, key, metres) -%}
    select {{ key }}, false as is_cell, block
    from (
        select
            {{ key }},
            {{ token_hash("unnest(site_keys || phone_keys || ('at ' || left(name_key, 4) || address_key))") }} as block
        from {{ businesses }}
    ) as contacts
    where block is not null
    union
    select
        {{ key }},
        true as is_cell,
        {{ token_hash('word', 'grid_row::bigint * 1000000 + (90000 + generate_series(
            floor((lon - reach_lon) / 0.004)::integer, floor((lon + reach_lon) / 0.004)::integer
        )) % 90000') }} as block
    from (
        select
            *,
            reach / greatest(cos(radians(lat)), 0.05) as reach_lon,
            generate_series(floor((lat - reach) / 0.003)::integer, floor((lat + reach) / 0.003)::integer) as grid_row
        from (
            select
                {{ key }}, lat, lon, greatest(outline_m, {{ metres }}) / 111000::float8 as reach,
                left(string_to_table(array_to_string(name_keys || old_name_keys, ' '), ' '), 3) as word
            from {{ businesses }}
        ) as words
    ) as grid_rows
{%- endmacro %}
