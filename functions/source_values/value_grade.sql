{%- set non_trades = seed_lookup('non_trades', 'tag_value', joined=listed_in('tag_values', 'tag_value')) -%}
declare
    written text collate "C" := left(value, 2000);
    key text collate "C";
    grade integer := 0;
begin
    if written = '' then
        return 0;
    elsif field = 'phone' then
        foreach key in array coalesce(
            nullif({{ function('phone_numbers') }}(written, country), '{}'),
            {{ function('phone_numbers') }}({{ function('source_phone') }}(written, country), country)
        ) loop
            grade := greatest(grade, 1 + {{ function('is_number_of_kind') }}('valid', key)::integer);
        end loop;
        return greatest(grade, (country is null and {{ function('source_phone') }}(written, null) <> '')::integer);
    elsif field = 'website' then
        key := ({{ function('site_keys') }}({{ function('source_website') }}(written)))[1];
        return case
            when key is null or strpos(written, '://http') between 1 and 6 and written ~ '^\w+://https?[:/]' then 0
            when translate(key, '/?', '') <> key then 1
            else 2
        end;
    end if;
    return case field
        when 'email' then {{ function('email_keys') }}(written) <> '{}' and not starts_with(written, 'mailto:')
        -- Numbers and a country's code, which is all that the old scraper had for many.
        when 'address' then written !~ '^(?:(?:[0-9][-0-9/ ]*[A-Za-z]?|[A-Za-z]{2})(?:, |$))+$'
        when 'category' then not {{ non_trades }} ? written
        when 'name' then {{ function('name_fault') }}(written) is distinct from 'no_letters'
        else true
    end::integer * 2;
end
