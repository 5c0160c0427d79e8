{%- set telling = seed_lookup(
    'closure_words', "(select word from string_to_table(phrase, ' ') as word order by length(word) desc, word limit 1)",
    where="says in ('closed', 'ended', 'paused', 'perhaps')", joined=listed_in('words', 'phrase')
) -%}
{%- set opening, closing = '[({<（【「［*', '])}>）】」］*' -%}
{%- set dashes = '-|/,:;!–—：' -%}
{%- set dash = ' *(?: [-|/]|[-|/] |[,:;!–—：])[-!]*' -%}
declare
    name text collate "C" := left({{ function('written_name') }}(tags), 500);
    note text collate "C";
    said text[] collate "C";
begin
    if name is null or not {{ telling }} ?| {{ lower_words('name') }} then
        return null;
    end if;
    -- There is a fashion label called Closed, and a town called Chiusa.
    note := concat_ws(' ', tags ->> 'brand', tags ->> 'addr:city', tags ->> 'addr:place', tags ->> 'addr:suburb');
    if {{ function('closure_words_in') }}(note) && '{closed}' then
        return null;
    end if;

    -- A part in brackets, or beside a dash.
    foreach note in array array(
        select (regexp_matches(name, ' *[{{ opening }}]+[^{{ closing }}]+(?:[{{ closing }}]+|$)', 'g'))[1]
    ) || array[
        substring(name from '{{ dash }}[^()]*$'),
        substring(name from '{{ dash }}[^{{ dashes }}()]+!*$'),
        substring(name from '^[^{{ dashes }}()]+{{ dash }}')
    ] loop
        said := array_remove({{ function('closure_words_in') }}(note), 'filler');
        if (case
            when not said && '{unknown}' then said && '{closed,ended,paused,perhaps}'
            -- With other words it may be a name, which begins and ends with a capital: Closed Door - Café.
            when note ~ '^\W*[A-Z][a-z]' and note ~ ' [A-Z][^ ]*[a-z][^ ]*\W*$' then false
            else said && '{closed,ended,paused}' and (said[1] <> 'unknown' or note ~ '^ *[{{ opening }}]')
        end) then
            return note;
        end if;
    end loop;

    -- The whole name, or its last or first words. One word must stand out by its case, unlike that of Case Closed.
    foreach note in array array[
        name
        {%- for words in [3, 2, 1] -%}
        , substring(name from '(?: +\S+){ {{- words -}} }$'), substring(name from '^(?:\S+ +){ {{- words -}} }')
        {%- endfor %}
    ] loop
        said := {{ function('closure_words_in') }}(note);
        if said && '{closed,ended}' and said <@ '{closed,ended,for_good,for_a_while}' and (
            note = name or note ~ '[^ 0-9] +[^ 0-9]' or note ~ '^ [^A-Z]+$' or note ~ '[A-Z]{4}' and name ~ '[a-z]'
        ) then
            return note;
        end if;
    end loop;
    return null;
end
