with labelled as (
    select
        objections.noco_record_id,
        replace(wordings.label, '%s', coalesce(objections.subject, '')) as label,
        min(wordings.label_order) as label_order
    from {{ ref('lead_objections') }} as objections
    inner join {{ ref('wordings') }} as wordings
        on wordings.topic = 'reason' and objections.reason = wordings.code
    where wordings.label is not null
    group by 1, 2
),

listed as (
    select noco_record_id, array_agg(label order by label_order, label collate "C") as labels
    from labelled
    group by noco_record_id
)

select noco_record_id, coalesce(listed.labels, '{}') || leads.problems as reasons
from {{ ref('region_leads') }} as leads
left join listed using (noco_record_id)
where not leads.belongs_elsewhere
