declare
    building jsonb := {{ function('legible_tags') }}(coalesce(surroundings #> '{building,tags}', '{}'));
    street jsonb := coalesce(surroundings #> '{street,tags}', '{}');
    own jsonb := case when surroundings ?| '{building,street}' then {{ function('legible_tags') }}(tags) end;
    own_street text := {{ first_tag('own', ['addr:street', 'addr:place', 'contact:street']) }};
    own_number text := {{ first_tag('own', ['addr:housenumber', 'contact:housenumber']) }};
    origins text[];
    premises jsonb := '{}';
    placed jsonb := locality;
    field text;
    value text;
begin
    -- A building on a corner has one address and its tenant another, so the two are never mixed.
    if building <> '{}' and own_street in ('', {{ first_tag('building', ['addr:street', 'addr:place']) }}) and (
        own_number = '' or not building ? 'addr:housenumber'
        or {{ function('house_numbers_overlap') }}(
            lower(replace(own_number, ' ', '')), lower(replace(building ->> 'addr:housenumber', ' ', ''))
        )
    ) then
        premises := building - array['addr:unit', 'addr:country'];
        origins := array['its building, ' || (surroundings #>> '{building,osm}')];
    end if;
    if street <> '{}' and own_street = '' and not premises ?| array['addr:street', 'addr:place'] then
        premises := jsonb_strip_nulls(jsonb_build_object('addr:street', street -> 'name'))
            || (street - 'addr:country') || premises;
        origins := origins || ('its street, ' || (surroundings #>> '{street,osm}'));
    end if;
    if origins is not null then
        premises := premises || own;
        foreach field in array array['address', 'area', 'city', 'postcode', 'state_region'] loop
            value := case field
                when 'address' then {{ function('source_address') }}(premises)
                {%- for name in ['area', 'city', 'postcode', 'state_region'] %}
                when '{{ name }}' then {{ field_tag('premises', name) }}
                {%- endfor %}
            end;
            if value <> fields ->> field then
                placed := placed || jsonb_build_object(
                    field, jsonb_build_object('value', value, 'origin', array_to_string(origins, ' and '))
                );
            end if;
        end loop;
    end if;
    foreach field in array array['area', 'city', 'postcode', 'state_region'] loop
        if fields ->> field <> '' then
            placed := placed - field;
        end if;
    end loop;
    return nullif(placed, '{}');
end
