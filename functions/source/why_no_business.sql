{%- set closed_to = "array['employees', 'employee', 'staff']" -%}
{%- set parts = "('chalet', 'apartment')" -%}
declare
    fault text := {{ function('name_fault') }}(fields ->> 'name');
    is_lodging boolean := {{ function('category_group') }}(fields ->> 'category') = 'lodging';
    contacts text[] collate "C" := array_remove(array[fields ->> 'phone', fields ->> 'website', fields ->> 'email'], '');
    grounds jsonb;
    its jsonb;
begin
    if fault = 'no_letters' then
        return 'its name has no letters';
    elsif fault = 'staff_only' or tags ->> 'access' = any({{ closed_to }}) then
        return 'it serves only staff';
    elsif fault = 'trade_word' and contacts = '{}' and fields ->> 'address' = '' then
        return 'its name is a bare trade word';
    elsif is_lodging and fault like '%unit' and contacts = '{}'
        or fault = 'only_a_unit' and fields ->> 'category' in {{ parts }} then
        return 'it is a numbered room or chalet';
    elsif surroundings ? 'grounds' and (is_lodging and fault is not null or fields ->> 'category' in {{ parts }}) then
        for grounds in select jsonb_path_query(surroundings, '$.grounds[*].tags') loop
            its := {{ function('source_values') }}(grounds, country);
            if its ->> 'name' <> fields ->> 'name' and (
                contacts = '{}'
                or {{ function('phone_keys') }}(fields ->> 'phone', country) && {{ function('phone_keys') }}(its ->> 'phone', country)
                or {{ function('site_keys') }}(fields ->> 'website') && {{ function('site_keys') }}(its ->> 'website')
            ) then
                return 'it is a part of ' || (its ->> 'name');
            end if;
        end loop;
    end if;
    return null;
end
