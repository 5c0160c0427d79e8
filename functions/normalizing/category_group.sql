{%- set groups = seed_lookup('category_terms', 'term', 'category_group') -%}
declare
    known text := {{ groups }} ->> category;
    words text[] collate "C";
begin
    if known is not null or category = '' then
        return known;
    end if;
    -- The first of several; then its longest known ending, as the last word names the trade: Italian restaurant.
    words := {{ function('words_of') }}(split_part(split_part({{ function('fold_text') }}(category), ';', 1), ',', 1));
    for place in 1..cardinality(words) loop
        known := {{ groups }} ->> array_to_string(words[place:], '_');
        exit when known is not null;
    end loop;
    return known;
end
