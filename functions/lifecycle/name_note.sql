{%- set telling = seed_lookup(
    'closure_words', "(select word from string_to_table(phrase, ' ') as word order by length(word) desc, word limit 1)",
    where="says in ('closed', 'ended', 'paused')", joined=listed_in('words', 'phrase')
) -%}
{%- set opening, closing = '[({<（【「［*', '])}>）】」］*' -%}
{%- set dash = ' *(?: [-|/]|[-|/] |[,:;!–—：])[-!]*' -%}
{%- set closures = "'{closed,ended,for_good,for_a_while}'" -%}
declare
    name text collate "C" := left(btrim(tags ->> 'name'), 500);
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

    -- In brackets it may go on to say anything: (closed after a fire).
    for note in select (regexp_matches(name, ' *[{{ opening }}]+[^{{ closing }}]+(?:[{{ closing }}]+|$)', 'g'))[1] loop
        said := array_remove({{ function('closure_words_in') }}(note), 'filler');
        -- But the hotel is open in (restaurant closed for good).
        if said[1] <> 'unknown' and said && '{closed,ended,paused}' then
            return note;
        end if;
    end loop;

    -- Beside a dash, other words may well be a name: Closed Door - Café.
    foreach note in array array[
        substring(name from '{{ dash }}.*$'),
        substring(name from '{{ dash }}[^-|/,:;!–—：]+!*$'),
        substring(name from '^[^-|/,:;!–—：]+{{ dash }}')
    ] loop
        said := array_remove({{ function('closure_words_in') }}(note), 'filler');
        if said && '{closed,ended,paused}' and not said && '{unknown}'
            or said[1:2] <@ {{ closures }} and {{ function('closure_said') }}(note) in ('ended', 'inactive')
        then
            return note;
        end if;
    end loop;

    -- With nothing to set it off, it takes two words or capitals to tell it from Case Closed.
    foreach note in array array[
        name
        {%- for words in [3, 2, 1] -%}
        , substring(name from '(?: +\S+){ {{- words -}} }$'), substring(name from '^(?:\S+ +){ {{- words -}} }')
        {%- endfor %}
    ] loop
        said := {{ function('closure_words_in') }}(note);
        if said && '{closed,ended}' and said <@ {{ closures }} and (
            note = name or note ~ '[^ 0-9] +[^ 0-9]' or note ~ '[A-Z]{4}' and name ~ '[a-z]'
        ) then
            return note;
        end if;
    end loop;
    return null;
end
