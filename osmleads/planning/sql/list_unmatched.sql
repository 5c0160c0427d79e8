with listed as (
    select stored.id & -64 as first_id, bit_or(1::bigint << (stored.id & 63)::integer) as bits
    from {{ schema }}.candidates as built
    inner join ledger.unmatched_lead as stored
        on built.noco_record_id = stored.noco_record_id and built.fingerprint::uuid = stored.fingerprint
    where built.kind = 'unmatched'
    group by 1
),

lapsed as (
    delete from ledger.listed_unmatched
    where region_id = :region and first_id in (
        select first_id from ledger.listed_unmatched where region_id = :region
        except
        select first_id from listed
    )
)

insert into ledger.listed_unmatched as known (region_id, first_id, bits)
select :region, first_id, bits from listed
on conflict (first_id, region_id) do update set bits = excluded.bits where known.bits <> excluded.bits
