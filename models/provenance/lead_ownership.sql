with mapped as not materialized (
    select noco_record_id, leads.example_id
    from {{ ref('object_fates') }}
    inner join {{ ref('lead_examples') }} as leads using (noco_record_id)
),

evidenced as (
    select * from {{ ref('lead_examples') }}
    where noco_record_id in (select mapped.example_id from mapped)
),

examples as materialized (
    select
        evidenced.example_id,
        fields.*,
        jsonb_path_query_first(
            evidenced.relationships, '$.changes[*] ? (@.role == "person" && @.fields.type() == "null").by'
        ) #>> '{}' as unnamed_user
    from evidenced
    cross join lateral (
        select
            count(*) filter (where is_owned) * 2 > count(*) as is_mostly_owned,
            mode() within group (order by value ->> 'class' collate "C") filter (where not is_owned) as main_class,
            mode() within group (order by value ->> 'evidence' collate "C") filter (where not is_owned) as main_evidence
        from jsonb_each({{ function('field_provenance') }}(evidenced.record, evidenced.relationships))
        cross join lateral (select {{ is_source_owned("value ->> 'class'") }} as is_owned) as owned
        where {{ column_owners(['source_value']) }} ? key
    ) as fields
)

select mapped.noco_record_id, is_mostly_owned, main_class, main_evidence, unnamed_user
from mapped
inner join examples using (example_id)
