{#- Without spaces, so that "s. r. o." and "s.r.o." are one form. The value says whether it needs dots. -#}
{%- set closing -%}
    ({{ seed_lookup('legal_forms', "replace(form, ' ', '')", 'needs_dots') }}
    || {{ name_word_lookup(['legal_form', 'closing_form'], key="replace(folded, ' ', '')", value='false') }})
{%- endset -%}
{%- set opening = name_word_lookup(['legal_form', 'opening_form'], value='kind') -%}
declare
    first_word integer := 1;
    last_word integer := cardinality(words);
    form text collate "C";
    kind text collate "C";
    cut_at integer;
begin
    -- Forms pile up, and the longest goes first: GmbH & Co. KG, S.A. de C.V.
    loop
        form := '';
        cut_at := null;
        for place in reverse last_word..greatest(2, last_word - 7) loop
            form := words[place] || form;
            if {{ closing }} ? form and (
                ends_in_initials and last_word = cardinality(words)
                or {{ closing }} -> form = 'false' and (place = last_word or length(form) > 2)
            ) then
                cut_at := place;
            end if;
        end loop;
        if cut_at is null and last_word > 1 and length(words[last_word]) > 1
            and {{ name_word_lookup(['conjunction']) }} ? words[last_word] then
            cut_at := last_word;
        end if;
        -- Initials may be all that tells one business from another: Studio K.K.
        exit when cut_at is null or length(array_to_string(words[cut_at:last_word], '')) <= 2
            and {{ name_word_lookup(['trade']) }} ?& words[:cut_at - 1];
        last_word := cut_at - 1;
    end loop;

    for place in 1..least(last_word - 1, 6) loop
        form := array_to_string(words[first_word:place], ' ');
        kind := {{ opening }} ->> form;
        -- Two Latin letters in front are more often initials: AB Tyres.
        if kind is not null and (kind = 'opening_form' or octet_length(form) > 2)
            and not (length(form) <= 2 and {{ name_word_lookup(['trade']) }} ?& words[place + 1:last_word]) then
            first_word := place + 1;
        end if;
    end loop;
    return words[first_word:last_word];
end
