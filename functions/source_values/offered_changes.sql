{%- set proves = function('proves_field') -%}
declare
    field text;
    held text;
    offered text;
    placed text;
    held_grade integer;
    grade integer;
    changes jsonb := '{}';
begin
    foreach field in array {{ column_array(source_value_fields()) }} loop
        held := coalesce(record ->> field, '');
        offered := tagged_values ->> field;
        placed := placed_values #>> array[field, 'value'];
        -- It fills a blank, and comes back when the tag that replaced it is reverted.
        if placed <> held and (
            {{ function('value_grade') }}(field, held, country) = 0
            or offered = '' and earlier_values @> jsonb_build_array(jsonb_build_object(field, placed))
        ) then
            changes := changes || jsonb_build_object(field, placed);
            continue;
        end if;
        continue when offered in ('', held) or field = 'phone'
            and {{ function('phone_keys') }}(offered, country) = nullif({{ function('phone_keys') }}(held, country), '{}');
        held_grade := {{ function('value_grade') }}(field, held, country);
        grade := {{ function('value_grade') }}(field, offered, country);
        if (case
            when grade = 0 then false
            when grade > held_grade then true
            when field = 'phone' and grade < held_grade then false
            -- OSM's revert brings back what the lead held before.
            when grade < held_grade or {{ function('is_poorer') }}(field, offered, held, tags, country, known_tags)
                then not {{ proves }}(field, held, tags) and exists (
                    select from jsonb_array_elements(earlier_values) as earlier
                    where earlier ->> field = offered or earlier ->> field <> '' and {{ proves }}(field, earlier ->> field, tags)
                )
            when not {{ proves }}(field, held, tags) then true
            -- The same value in another scraper's format is no change, unless OSM itself has respelt it.
            when known_tags is null or known_tags = tags then false
            else {{ function('source_values') }}(known_tags, country) ->> field <> offered
        end) then
            changes := changes || jsonb_build_object(field, offered);
        end if;
    end loop;
    return changes;
end
