{%- set countries = 'countries' -%}
{%- set plan = "jsonb_build_object('code', calling_code, 'exit', exit_prefix, 'trunk', trunk_prefix, 'rewrite', trunk_rewrite, 'lengths', string_to_array(number_lengths, ' '), 'pattern', number_pattern)" -%}
{%- set plans = seed_lookup(countries, 'iso2', plan, 'calling_code is not null') -%}
{%- set rewrites = seed_lookup('phone_rewrites', 'calling_code', 'array[pattern, replacement]') -%}
-- One number, as digits with or without a plus. Patterns are a last resort: PostgreSQL caches only 32.
declare
    plan jsonb;
    digits text collate "C" := dialled;
    is_international boolean := starts_with(digits, '+');
    code text collate "C";
    prefix text collate "C";
    shorter text collate "C";
    groups text[];
begin
    if is_international then
        digits := ltrim(digits, '+0');
    else
        plan := {{ plans }} -> country;
        code := plan ->> 'code';
        prefix := plan ->> 'exit';
        if starts_with(prefix, '^') then
            prefix := (regexp_match(digits, prefix))[1];
        end if;
        -- People write 00 even where the network wants something else.
        if not coalesce(starts_with(digits, prefix), false) then
            prefix := '00';
        end if;
        if starts_with(digits, prefix) and substr(digits, length(prefix) + 1, 1) <> '0' then
            is_international := true;
            digits := substr(digits, length(prefix) + 1);
        end if;
    end if;

    if is_international then
        for code_length in 1..3 loop
            code := left(digits, code_length);
            plan := {{ seed_lookup(countries, 'calling_code', plan, 'is_main_for_code') }} -> code;
            exit when plan is not null;
        end loop;
        digits := substr(digits, length(code) + 1);
    elsif starts_with(digits, code) and (
        length(digits) > 11 or length(digits) = 11 and plan ->> 'trunk' = '0' or digits !~ (plan ->> 'pattern')
    ) then
        -- The plus was lost, as spreadsheets lose it.
        shorter := {{ this }}('+' || digits, null);
        if shorter is not null then
            return shorter;
        end if;
    end if;

    prefix := plan ->> 'trunk';
    shorter := case when starts_with(digits, prefix) then substr(digits, length(prefix) + 1) end;
    if starts_with(prefix, '^') then
        -- A rewrite applies only where the pattern's last group took part.
        groups := regexp_match(digits, prefix);
        shorter := regexp_replace(
            digits, prefix, case when groups[cardinality(groups)] <> '' then coalesce(plan ->> 'rewrite', '') else '' end
        );
    end if;
    if shorter <> digits and plan -> 'lengths' ? octet_length(shorter)::text and (
        prefix = '0' or digits !~ (plan ->> 'pattern') or shorter ~ (plan ->> 'pattern')
    ) then
        digits := shorter;
    end if;
    if {{ rewrites }} ? code then
        digits := regexp_replace(digits, {{ rewrites }} -> code ->> 0, {{ rewrites }} -> code ->> 1);
    end if;
    if plan -> 'lengths' ? octet_length(digits)::text then
        return case when not {{ is_filler_number('digits') }} then '+' || code || digits end;
    elsif not is_international and length(dialled) between 11 and 15 and not starts_with(dialled, '0') then
        -- A foreign number without its plus.
        return {{ this }}('+' || dialled, null);
    elsif country is not null and (starts_with(dialled, '+0') or starts_with(dialled, '+10')) then
        -- A national number, before which a form has put + or +1.
        return {{ this }}(ltrim(dialled, '+1'), country);
    end if;
    return null;
end
