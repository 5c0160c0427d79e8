{#- Latin, Greek, Cyrillic, Armenian and Georgian. -#}
{%- set smalls = {} -%}
{%- for first, last in [(0xc0, 0x24f), (0x370, 0x556), (0x10a0, 0x10c5), (0x1c90, 0x1cba), (0x1e00, 0x1fff)] -%}
    {%- for point in range(first, last + 1) -%}
        {%- set letter = '%c' % point -%}
        {%- if letter | lower != letter -%}
            {%- do smalls.update({letter: letter | lower}) -%}
        {%- endif -%}
    {%- endfor -%}
{%- endfor -%}
-- lower() follows the database's locale, and not every server has ICU.
declare
    lowered text collate "C" := lower(value collate "C");
    capital text collate "C";
begin
    if {{ is_ascii('lowered') }} then
        return lowered;
    end if;
    loop
        capital := substring(lowered from '[{{ smalls | join }}]');
        exit when capital is null;
        lowered := replace(lowered, capital, '{{ tojson(smalls) }}'::jsonb ->> capital);
    end loop;
    return lowered;
end
