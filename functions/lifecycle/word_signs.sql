{%- set listed_keys = listed_in('keys', 'tag_key') -%}
{%- set keys = query_seed('lifecycle_tags', 'distinct quote_literal(tag_key)', listed_keys ~ ' order by 1') -%}
{%- set meanings = seed_lookup(
    'lifecycle_tags', "tag_key || '=' || tag_value", 'says', joined=listed_keys ~ listed_in('tag_values', 'tag_value')
) -%}
{%- set names = seed_lookup('closure_words', 'phrase', where="says = 'also_a_name'", joined=listed_in('words', 'phrase')) -%}
{%- set all_hours = (
    '^((?:24/7|mo-su|jan-dec|00:00-24:00)(?:,ph)?[ ;]+)*(?:closed|off) *("[^"]*")?(?:; *ph (?:closed|off))?[ ;]*$'
) -%}
declare
    signs jsonb := '{}';
    note text collate "C" := {{ function('name_note') }}(tags);
    tag_key text collate "C";
    tag_value text collate "C";
    says text collate "C";
    hours text[];
begin
    foreach tag_key in array array[{{ keys | join(', ') }}]::text[] loop
        continue when not tags ? tag_key;
        tag_value := lower(btrim(left(tags ->> tag_key, 200)) collate "C");
        says := coalesce(
            {{ meanings }} ->> (tag_key || '=' || tag_value),
            case when tag_value not in ('no', 'false') then {{ meanings }} ->> (tag_key || '=*') end
        );
        says := case says
            when 'in_words' then case
                when tag_key = 'closed' and tag_value ~ '^[0-9]{4}' then 'unclear'
                else {{ function('closure_said') }}(tag_value)
            end
            when 'remark' then case {{ function('closure_said') }}(tag_value)
                when 'ended' then 'unclear'
                when 'closed' then 'unclear'
                when 'inactive' then 'trading'
                when 'at_times' then 'seasonal'
            end
            else says
        end;
        {{ add_sign('says', "'status tag'", "tag_key || '=' || (tags ->> tag_key)") }}
    end loop;

    if note is not null then
        says := {{ function('closure_said') }}(note);
        -- Unless it is clearly set off, a business may really bear such a name.
        if note = {{ function('written_name') }}(tags) or btrim(note) !~ '[] -/:-@[|（【「［–—：]' or {{ names }} ? btrim(note, ' -,:|/–—') then
            says := 'unclear';
        end if;
        {{ add_sign('says', "'name'", "'name=' || " ~ function('written_name') ~ '(tags)') }}
    end if;

    tag_value := lower(btrim(left(tags ->> 'opening_hours', 200)) collate "C");
    if tag_value !~ '^[^"]*[0-9]:[0-9]' or tag_value like '%00:00-24:00%' then
        hours := regexp_match(tag_value, '{{ all_hours }}');
        says := case
            when hours is not null then {{ function('closure_said') }}(concat('closed ', hours[2]))
            -- Free text must say nothing else.
            when not {{ function('closure_words_in') }}(tag_value) && '{unknown,at_times}'
                then nullif({{ function('closure_said') }}(tag_value), 'unclear')
        end;
        says := case
            when says in ('closed', 'unclear') and signs ? 'seasonal' then 'inactive'
            -- "Mo-Su off" is also what an editor writes for hours that were left empty.
            when says = 'closed' and hours[1] is not null then 'unclear'
            else says
        end;
        {{ add_sign(
            'says', "case says when 'ended' then 'status tag' else 'opening hours' end",
            "'opening_hours=' || (tags ->> 'opening_hours')"
        ) }}
    end if;
    return signs;
end
