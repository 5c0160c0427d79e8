{%- set name_key = function('name_key') -%}
declare
    fault text := {{ function('name_fault') }}(fields ->> 'name');
    is_lodging boolean := {{ function('category_group') }}(fields ->> 'category') = 'lodging';
    contacts text collate "C" := concat(fields ->> 'phone', fields ->> 'website', fields ->> 'email');
    is_bare boolean := contacts = '' and fields ->> 'address' = '';
    grounds jsonb;
begin
    if fault = 'no_letters' then
        return 'its name has no letters';
    elsif fault = 'staff_only' or tags ->> 'access' in ('employees', 'employee', 'staff', 'students') then
        return 'it serves only staff or students';
    elsif fault = 'trade_word' and is_bare then
        return 'its name is a bare trade word';
    elsif is_lodging and (
        fault = 'numbered_unit' and is_bare
        -- Rooms carry the hotel's contacts, but villa21.example is Villa 21's own.
        or fault = 'only_a_unit'
        and strpos(replace(contacts, '-', ''), replace({{ name_key }}(fields ->> 'name'), ' ', '')) = 0
    ) then
        return 'it is a numbered room or chalet';
    elsif is_lodging and surroundings ? 'grounds' then
        for grounds in select jsonb_path_query(surroundings, '$.grounds[*].tags') loop
            grounds := {{ function('source_values') }}(grounds, country);
            -- Under a like name it is the same business, mapped twice.
            if (
                fault is not null
                or not {{ function('names_compatible') }}({{ name_key }}(grounds ->> 'name'), {{ name_key }}(fields ->> 'name'))
            ) and (
                contacts = ''
                or {{ function('phone_keys') }}(fields ->> 'phone', country)
                && {{ function('phone_keys') }}(grounds ->> 'phone', country)
                or {{ function('site_keys') }}(fields ->> 'website') && {{ function('site_keys') }}(grounds ->> 'website')
            ) then
                return 'it is a part of ' || (grounds ->> 'name');
            end if;
        end loop;
    end if;
    return null;
end
