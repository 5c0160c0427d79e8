-- Which patterns of actions a standing approval names.
-- depends: 0011_samples_and_search

-- A refresh's pattern, change by change: 'phone, website changed' is 'phone changed' and 'website changed'.
create function ledger.pattern_parts(kind text, pattern text) returns text[]
language sql immutable parallel safe
return case when kind <> 'refresh' then array[btrim(pattern)] else array(
    select coalesce(btrim(field) || ' ' || found[2], btrim(clause))
    from string_to_table(pattern, ';') as clause
    left join regexp_match(clause, '^(.+) (changed|cleared|reformatted)\s*$', 'i') as found on true
    left join string_to_table(found[1], ',') as field on true
) end;

-- Every part must be named, in any case. In a name, `*` stands for any text.
create function ledger.covers(named text[], kind text, pattern text) returns boolean
language sql immutable parallel safe
return (
    select bool_and(exists (
        select from unnest(named) as given, unnest(ledger.pattern_parts(kind, given)) as name
        where case
            -- It doubles a lead on purpose, which nobody means by `*`.
            when part = 'a second row for its object' then lower(name) = part
            when kind = 'refresh' and part like '% added' and lower(name) = 'blanks filled' then true
            else part ilike replace(regexp_replace(name, '[%_\\]', '\\\&', 'g'), '*', '%')
        end
    ))
    from unnest(ledger.pattern_parts(kind, pattern)) as part
);
