{%- set listed = "' ' || array_to_string(identities, ' ') || ' '" -%}
select value = '' or coalesce(
    case field
        when 'osm_type' then strpos({{ listed }}, ' ' || {{ function('osm_type_of') }}(value) || '/') > 0
        when 'osm_id' then strpos({{ listed }}, '/' || {{ function('osm_id_of') }}(value) || ' ') > 0
        when 'osm_url' then {{ function('osm_ref_of_url') }}(value) = any(identities)
    end,
    false
)
