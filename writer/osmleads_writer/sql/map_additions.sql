with batch as materialized ({% include 'batch.sql' %}),

mapped as (
    insert into ledger.stored_mapping (
        noco_table_id, noco_record_id, osm_type, osm_id, adoption_outcome, adoption_rule, confidence,
        evidence_json, first_mapped_at, last_confirmed_at
    )
    select :table, row_id, osm_type, osm_id,
        coalesce(evidence_json ->> 'adoption_outcome', 'exact'), :rule, 1,
        jsonb_strip_nulls(
            jsonb_build_object('action_id', id, 'previous_mapping_id', evidence_json -> 'mapping_id')
        ),
        now(), now()
    from batch order by id
    on conflict do nothing
    returning id, noco_record_id
),

-- The reports list it at once.
listed as (
    insert into ledger.lead_standing (noco_record_id, claim, region_id, country)
    select row_id, 1, region_id, country_code(nullif(record ->> 'country', ''))
    from batch inner join ledger.plan on batch.plan_id = plan.id
    on conflict do nothing
)

select batch.id, mapped.id as mapping_id from batch inner join mapped on mapped.noco_record_id = row_id
