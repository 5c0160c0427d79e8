{%- set meanings = seed_lookup('closure_words', 'phrase', 'says', joined=listed_in('words', 'phrase')) -%}
declare
    words text[] collate "C" := array_remove({{ lower_words('written') }}, '');
    meanings text[] collate "C" := '{}';
    meaning text collate "C";
    place integer := 1;
    size integer;
begin
    while place <= cardinality(words) loop
        -- The longest phrase wins: "closed down" says more than "closed".
        size := least(4, cardinality(words) - place + 1);
        loop
            meaning := {{ meanings }} ->> array_to_string(words[place:place + size - 1], ' ');
            exit when meaning is not null or size = 1;
            size := size - 1;
        end loop;
        meanings := meanings || coalesce(meaning, 'unknown');
        place := place + size;
    end loop;
    return meanings;
end
