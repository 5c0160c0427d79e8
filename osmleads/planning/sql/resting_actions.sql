-- The actions that followed from answers: from those to the candidates `ids`, and from the parting that ended the
-- mapping `mapping_id`. They were planned later, and change the lead that it held or create an object that it freed.
with answers as materialized (
    select
        id, reviewed_at as answered_at,
        case
            when holds_lead or (review_outcome = 'accepted' and proposed_outcome is not null) then noco_record_id
        end as noco_record_id,
        array[
            candidate_osm_type || '/' || candidate_osm_id,
            case when holds_lead then evidence_json ->> 'from_object' end
        ] || array(
            select rival.candidate_osm_type || '/' || rival.candidate_osm_id from ledger.stored_candidate as rival
            where rival.noco_record_id = answer.noco_record_id and rival.review_outcome is null
                and answer.review_outcome = 'accepted' and answer.kind not in ('duplicate', 'reused_id')
        ) as objects
    from ledger.stored_candidate as answer
    where id = any(:ids::bigint[])
    union all
    select null as id, ended_at, noco_record_id, array[osm_type || '/' || osm_id] as objects
    from ledger.noco_lead_mapping where id = :mapping_id::bigint
)

select answers.id as candidate_id, action.id as action_id, action.plan_id, action.is_current, action.is_written
from answers
cross join lateral (
    select id from ledger.action_content where noco_record_id = answers.noco_record_id and undoes_action_id is null
    union
    select content_id from unnest(answers.objects) as object
    cross join lateral (
        select content_id from ledger.create_object
        where osm_id = split_part(object, '/', 2)::bigint and osm_type = split_part(object, '/', 1)
        offset 0  -- noqa: AM09
    ) as creates
) as content
cross join lateral (
    select
        link.id, link.plan_id, plan.superseded_by_plan_id is null as is_current,
        (select outcome in ('intent', 'applied') from ledger.action_state where action_id = link.id) and not exists (
            select from ledger.action as undoing
            inner join ledger.write_journal on undoing.id = action_id and event = 'applied'
            where undoing.undoes_action_id = link.id and not undoing.evidence_json ? 'puts_back'
                and undoing.osm_id = (select osm_id from ledger.action_content where id = link.content_id)
        ) as is_written
    from ledger.plan_action as link
    inner join ledger.plan on link.plan_id = plan.id
    where link.content_id = content.id and plan.created_at >= answers.answered_at
    offset 0  -- noqa: AM09
) as action
