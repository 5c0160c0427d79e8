{%- set fields = ['city', 'area', 'state_region', 'postcode', 'lead_country'] -%}
{%- set keys = ['name', 'addr:full', 'addr:street', 'addr:place', 'addr:housenumber', 'addr:unit'] -%}
{%- for field in fields %}{% do keys.extend(all_field_tags(field)) %}{% endfor -%}
declare
    key text;
    value text collate "C";
begin
    foreach key in array array{{ keys }} loop
        continue when not tags ? key;
        value := tags ->> key;
        if not {{ is_ascii('value') }} then
            -- Not the joiners, which Persian and Indian scripts need.
            value := regexp_replace(value, '[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]', '', 'g');
            tags := jsonb_set(tags, array[key], to_jsonb(value));
        end if;
        value := lower(translate(value, ' ?!./_*#-', ''));
        if key <> 'name' and (
            {{ is_placeholder('value') }} or value in ('no', 'yes', 'fixme')
            or key = any(array{{ all_field_tags('city') }}) and btrim(value, '0123456789') = ''
        ) and (key not like '%country' or octet_length(value) <> 2) then
            tags := tags - key;
        end if;
    end loop;
    return tags;
end
