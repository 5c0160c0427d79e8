{{ config(pre_hook=prefer_hash_joins()) }}

with traced as not materialized (
    select noco_record_id, patterned.example_id
    from {{ ref('int_leads_traced') }}
    inner join {{ ref('int_leads_patterned') }} as patterned using (noco_record_id)
),

evidenced as (
    select * from {{ ref('int_examples_evidenced') }}
    where example_id in (select traced.example_id from traced)
    {{ computed_once() }}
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

select traced.noco_record_id, is_mostly_owned, main_class, main_evidence, unnamed_user
from traced
inner join examples using (example_id)
