-- A person is asked whether a business has ended, and whether an object passes to the lead that can be kept current.
-- depends: 0021_grounds_of_decisions

alter table ledger.stored_candidate
drop constraint adoption_candidate_kind_check,
add check (kind in (
    'match', 'collision', 'remap', 'duplicate', 'reused_id', 'ended', 'handover', 'tombstone', 'removed_lead',
    'unmatched'
));

alter table ledger.stored_mapping
drop constraint noco_lead_mapping_ended_reason_check,
add check (ended_reason in ('remapped', 'detached', 'replaced', 'deleted', 'lead_removed', 'withdrawn', 'handed_over'));

-- Every part must be named, in any case. In a name, `*` stands for any text.
create or replace function ledger.covers(named text[], kind text, pattern text) returns boolean
language sql immutable parallel safe
return (
    select bool_and(exists (
        select from unnest(named) as given, unnest(ledger.pattern_parts(kind, given)) as name
        where case
            -- It doubles a lead on purpose, which nobody means by `*`.
            when part = 'a second row for its object' then lower(name) = part
            when kind = 'refresh' and part like '% added' and lower(name) = 'blanks filled' then true
            when kind = 'refresh' and part like 'marked CLOSED (%' and name ilike 'marked CLOSED' then true
            else part ilike replace(regexp_replace(name, '[%_\\]', '\\\&', 'g'), '*', '%')
        end
    ))
    from unnest(ledger.pattern_parts(kind, pattern)) as part
);
