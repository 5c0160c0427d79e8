-- The other objects of a business that is mapped more than once, whether this one's create is proposed or held.
select jsonb_array_elements_text(twins) as twin from ledger.held_action where osm_type = :osm_type and osm_id = :osm_id
union
select jsonb_array_elements_text(evidence_json -> 'twins')
from ledger.action inner join ledger.plan on plan.id = plan_id
where osm_type = :osm_type and osm_id = :osm_id and action.kind = 'create' and superseded_by_plan_id is null
order by 1
