-- The actions of other plans that are the same as a newly approved one, and can still be applied.
select twin.id from weighed
inner join ledger.action as twin on weighed.fingerprint = twin.fingerprint and weighed.action_id <> twin.id
inner join ledger.plan on twin.plan_id = plan.id
where is_news and wanted = 'approved' and superseded_by_plan_id is null
    and rules_hash = :rules_hash and now() - created_at <= :max_age
    and plan.region_id not in (select region_id from ledger.retired_region)
