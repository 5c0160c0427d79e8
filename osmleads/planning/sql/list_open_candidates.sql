with proposed as (
    select stored.id
    from {{ schema }}.candidates as built
    inner join ledger.stored_candidate as stored using (fingerprint)
    where built.decision is null and stored.review_outcome is null
),

listed as (
    select candidate_id from ledger.listed_candidate where region_id = :region
),

-- Not anti-joins: for a list that was empty until now, the planner would choose a quadratic loop.
lapsed as (
    delete from ledger.listed_candidate
    where region_id = :region and candidate_id in (
        select candidate_id from listed
        except
        select id from proposed
    )
)

insert into ledger.listed_candidate
select :region, id from (
    select id from proposed
    except
    select candidate_id from listed
) as added
