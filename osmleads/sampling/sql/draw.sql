with members as (
    select distinct fingerprint collate "C" as fingerprint, subject collate "C" as subject
    from ledger.open_row where kind = :kind and id = any(:ids::bigint[])
),

drawn as (
    insert into ledger.sample (kind, group_json, decision, tolerance, attempt, seed, size, drawn_by)
    select :kind, :group_json, :decision, :tolerance, :attempt, :seed, count(*), :by from members
    returning id
),

ordered as (
    insert into ledger.sample_member (sample_id, position, fingerprint, subject)
    select drawn.id, row_number() over (order by md5(:seed || fingerprint) collate "C"), fingerprint, subject
    from drawn cross join members
)

select id from drawn
