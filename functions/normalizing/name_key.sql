{%- set kinds = seed_lookup(ref('name_words'), 'word', 'kind', "kind in ('article', 'filler', 'conjunction', 'legal_form')") -%}
{%- set spellings = seed_lookup(ref('name_words'), 'word', 'spelling', 'spelling is not null') -%}
{%- set special = seed_lookup(ref('name_words'), 'word', where="kind not in ('particle', 'opening_particle', 'trade')") -%}
declare
    folded text collate "C" := lower(name collate "C");
    words text[] collate "C";
    kept text[] collate "C";
    kind text collate "C";
    last_word integer;
begin
    if octet_length(folded) > 200 or folded ~ '[^a-z0-9 ]' then
        folded := {{ function('fold_text') }}(name);
        if strpos(folded, '.') > 0 then
            -- S.A.R.L. is one word, and so is S.à r.l.
            folded := regexp_replace(replace(folded, 's.a r.l', 'sarl'), '(?<=\m[a-z])\.(?=[a-z]\M)', '', 'g');
        end if;
        if strpos(folded, '''') > 0 then
            -- An elided word is a word of its own: L'Escale, Eat'n Park, Rock'n'Roll.
            folded := replace(' ' || folded, ' l''', ' l ');
            folded := replace(replace(replace(folded, '''n''', ' n '), '''n ', ' n '), ' n''', ' n ');
        end if;
        words := {{ function('words_of') }}(folded);
    else
        words := array_remove(string_to_array(folded, ' '), '');
    end if;
    folded := array_to_string(words, ' ');
    if octet_length(folded) < 10 and {{ is_placeholder("replace(folded, ' ', '')") }} then
        return null;
    elsif octet_length(folded) <= 200 and not {{ special }} ?| words then
        return folded;
    end if;

    kept := '{}';
    last_word := cardinality(words);
    while last_word > 1 and {{ kinds }} ->> words[last_word] in ('legal_form', 'conjunction')
        and length(words[last_word]) > 1 loop
        last_word := last_word - 1;
    end loop;

    for place in 1..last_word loop
        kind := {{ kinds }} ->> words[place];
        if kind is null or not (
            kind = 'filler'
            -- A lone letter is an initial where another stands beside it: L & M, A E Jones.
            or kind = 'article' and place = 1 and place < last_word and length(words[2]) > 1
            or kind = 'legal_form' and place = 1 and place < last_word and length(words[1]) > 2
            or kind = 'conjunction' and place > 1 and place < last_word
            and (length(words[place]) > 1 or length(words[place - 1]) > 1)
        ) then
            kept := kept || coalesce({{ spellings }} ->> words[place], words[place]);
        end if;
    end loop;
    -- A long name is cut, to fit an index.
    return left(array_to_string(case when kept = '{}' then words else kept end, ' '), 200);
end
