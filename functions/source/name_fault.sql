{%- set kinds = seed_lookup(
    'common_names', 'folded', 'kind',
    joined=listed_in('words', 'word') ~ ' cross join ' ~ function('fold_text') ~ '(word) as folded'
) -%}
declare
    folded text collate "C" := {{ function('fold_text') }}(left(name, 200));
    words text[] collate "C";
    kinds text collate "C" := '';
    kind text;
    place integer := 1;
begin
    if translate(folded, '0123456789', '') <> folded then
        folded := regexp_replace(folded, '[0-9]+', ' 0 ', 'g');
    end if;
    words := {{ function('words_of') }}(folded);
    if words <@ '{0}' or {{ is_placeholder("array_to_string(words, '')") }} then
        return 'no_letters';
    end if;
    -- A letter for each word: trade, unit, staff, filler, 0 for a number, lone letter, else x.
    while place <= cardinality(words) loop
        kind := {{ kinds }} ->> (words[place] || ' ' || words[place + 1]);
        if kind is not null then
            place := place + 1;
        end if;
        kinds := kinds || left(coalesce(
            kind,
            {{ kinds }} ->> words[place],
            case when words[place] = '0' then '0' when octet_length(words[place]) = 1 then 'l' else 'x' end
        ), 1);
        place := place + 1;
    end loop;
    -- A filler at the end is a name: Hotel Nice.
    kinds := replace(left(kinds, -1), 'f', '') || right(kinds, 1);
    return case
        when strpos(kinds, 's') > 0 then 'staff_only'
        when btrim(kinds, 'u0l') = '' and (btrim(kinds, left(kinds, 1)) <> '' or kinds = '0') then 'only_a_unit'
        when rtrim(kinds, '0l') like '%u' and (kinds not like '%u' or kinds like '0%') then 'numbered_unit'
        when btrim(kinds, 't') = '' or kinds = 'u' then 'trade_word'
        when cardinality(words) = 1 and {{ name_word_lookup(['trade']) }} ? words[1] then 'trade_word'
    end;
end
