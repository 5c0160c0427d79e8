{%- set kinds = name_word_lookup(['article', 'filler', 'conjunction'], value='kind') -%}
{%- set spellings = seed_lookup('name_words', 'word', 'spelling', 'spelling is not null') -%}
{#- A name with a legal form starts or ends with one of these words. -#}
{%- set signs_of_forms -%}
    ({{ name_word_lookup(['legal_form', 'opening_form'], key="split_part(folded, ' ', 1)") }}
    || {{ name_word_lookup(['legal_form', 'closing_form', 'conjunction'], key="split_part(folded, ' ', -1)") }}
    || {{ seed_lookup('legal_forms', "split_part(form, ' ', -1)", where='not needs_dots') }})
{%- endset -%}
{%- set unspaced_words = query_seed(
    'name_words',
    "quote_literal(coalesce(string_agg(folded, '|' order by folded collate \"C\"), '^$'))",
    'cross join ' ~ function('fold_text') ~ '(word) as folded where length(folded) > 1 and folded collate "C" ~ ' ~ unspaced_letter()
) or ["'^$'"] -%}
declare
    folded text collate "C" := lower(name collate "C");
    words text[] collate "C";
    kept text[] collate "C";
    kind text collate "C";
    last_word integer;
    ends_in_initials boolean := false;
begin
    if octet_length(folded) > 200 or folded ~ '[^a-z0-9 ]' then
        folded := {{ function('fold_text') }}(name);
        ends_in_initials := strpos(replace(right(rtrim(folded, '.) '), 3), '/', '.'), '.') > 0;
        if strpos(replace(folded || ' ', '. ', ''), '.') > 0 then
            -- S.A.R.L. is one word, and so is S.à r.l.
            folded := regexp_replace(replace(folded, 's.a r.l', 'sarl'), '(?<=(?:^|[ -/])[^ -@])\.(?=[^ -@](?:$|[ -/]))', '', 'g');
        end if;
        if strpos(folded, '''') > 0 then
            -- An elided word is a word of its own: L'Escale, Eat'n Park, Rock'n'Roll.
            folded := replace(' ' || folded, ' l''', ' l ');
            folded := replace(replace(replace(folded, '''n''', ' n '), '''n ', ' n '), ' n''', ' n ');
        end if;
        if not {{ is_ascii('folded') }} and folded ~ {{ unspaced_letter() }} then
            -- Legal forms and trades become words of their own: 株式会社 松屋.
            folded := regexp_replace(folded, {{ unspaced_words[0] }}, ' \& ', 'g');
        end if;
        words := {{ function('words_of') }}(folded);
    else
        words := array_remove(string_to_array(folded, ' '), '');
    end if;
    folded := array_to_string(words, ' ');
    if octet_length(folded) < 10 and {{ is_placeholder("replace(folded, ' ', '')") }} then
        return null;
    elsif ends_in_initials or {{ signs_of_forms }} ?| array[words[1], words[cardinality(words)]] then
        words := {{ function('without_legal_form') }}(words, ends_in_initials);
    elsif octet_length(folded) <= 200 and not ({{ kinds }} || {{ spellings }}) ?| words then
        return folded;
    end if;

    kept := '{}';
    last_word := cardinality(words);
    for place in 1..last_word loop
        kind := {{ kinds }} ->> words[place];
        if kind is null or not (
            kind = 'filler'
            -- A lone letter is an initial where another stands beside it: L & M, A E Jones.
            or kind = 'article' and place = 1 and place < last_word and length(words[2]) > 1
            or kind = 'conjunction' and place > 1 and place < last_word
            and (length(words[place]) > 1 or length(words[place - 1]) > 1)
        ) then
            kept := kept || coalesce({{ spellings }} ->> words[place], words[place]);
        end if;
    end loop;
    -- A long name is cut, to fit an index.
    return left(array_to_string(case when kept = '{}' then words else kept end, ' '), 200);
end
