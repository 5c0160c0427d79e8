{%- set countries = ref('countries') -%}
{%- set plan = "jsonb_build_object('code', calling_code, 'exit', exit_prefix, 'trunk', trunk_prefix, 'rewrite', trunk_rewrite, 'lengths', ' ' || number_lengths || ' ', 'pattern', number_pattern)" -%}
{%- set plans = seed_lookup(countries, 'iso2', plan, 'calling_code is not null') -%}
-- One number, as digits with or without a plus. Patterns are a last resort: PostgreSQL caches only 32.
declare
    plan jsonb := {{ plans }} -> country;
    digits text collate "C" := ltrim(dialled, '+');
    is_international boolean := left(dialled, 1) = '+';
    code text collate "C" := plan ->> 'code';
    prefix text collate "C" := plan ->> 'exit';
    owner text collate "C";
    shorter text collate "C";
begin
    if is_international then
        digits := ltrim(digits, '0');
    else
        if strpos(prefix, '^') = 1 then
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
            owner := {{ seed_lookup(countries, 'calling_code', 'iso2', 'is_main_for_code') }} ->> left(digits, code_length);
            exit when owner is not null;
        end loop;
        plan := {{ plans }} -> owner;
        code := plan ->> 'code';
        digits := substr(digits, length(code) + 1);
    elsif starts_with(digits, code) and (digits !~ (plan ->> 'pattern')) then
        -- The plus was lost, as spreadsheets lose it.
        shorter := {{ this }}('+' || digits, null);
        if shorter is not null then
            return shorter;
        end if;
    end if;

    prefix := plan ->> 'trunk';
    shorter := case
        when strpos(prefix, '^') = 1 then regexp_replace(digits, prefix, coalesce(plan ->> 'rewrite', ''))
        when starts_with(digits, prefix) then substr(digits, length(prefix) + 1)
    end;
    if shorter <> digits and strpos(plan ->> 'lengths', ' ' || length(shorter) || ' ') > 0 and (
        prefix = '0' or digits !~ (plan ->> 'pattern') or shorter ~ (plan ->> 'pattern')
    ) then
        digits := shorter;
    end if;
    if strpos(plan ->> 'lengths', ' ' || length(digits) || ' ') > 0 and ltrim(digits, '0') <> '' then
        return '+' || code || digits;
    end if;
    return null;
end
