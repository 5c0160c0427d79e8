{# A cube of `size` metres in Earth-centred space, where neither the poles nor the 180th meridian are special. #}
{% macro cube_of(lat, lon, size, prefix) -%}
    floor(cosd({{ lat }}) * cosd({{ lon }}) * 6371008.8 / {{ size }})::integer as {{ prefix }}_x,
    floor(cosd({{ lat }}) * sind({{ lon }}) * 6371008.8 / {{ size }})::integer as {{ prefix }}_y,
    floor(sind({{ lat }}) * 6371008.8 / {{ size }})::integer as {{ prefix }}_z
{%- endmacro %}
