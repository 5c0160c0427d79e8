models:
  - name: lead_standings
    description: One row for each inspected lead that is not in the trash, with what the `reports` schema says of it.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: lat
        data_type: double precision
        description: The row's own latitude.
      - name: lon
        data_type: double precision
        description: The row's own longitude.
      - name: country
        data_type: text
        description: "{{ doc('country') }}"
      - name: claim
        data_type: smallint
        description: >
          How much the lead is this region's. 1 is mapped here, 2 names or doubles an object here, 3 is only
          inspected, and 4 has its object elsewhere.
      - name: limited_by
        data_type: text
        description: >
          What keeps it from being kept current. It is a rule of the seed `coverage_limits`, `other_source`, or
          `other_region` where the region of its object has no plan yet.
      - name: gone_reason
        data_type: text
        description: Why OSM says that the business is gone. Null if it does not.
      - name: kept_because
        data_type: text
        description: Why a lead whose business is gone is still in the table.

unit_tests:
  - name: a_lead_has_a_claim_a_limit_and_why_it_is_gone
    description: Leads 1 to 5 are mapped, 6 was replaced, 7 is a duplicate, and 10 is in the trash.
    model: lead_standings
    given:
      - input: ref('int_leads_inspected')
        format: sql
        rows: |
          select
              n as noco_record_id, null::float as lat, null::float as lon, n <> 2 as is_osm_source, n = 10 as is_trashed,
              n = 8 as belongs_elsewhere, false as is_own_id_here, 'MC' as country
          from generate_series(1, 10) as n
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 5) as n
      - input: ref('source_presence')
        format: sql
        rows: |
          select 'node' as osm_type, n as osm_id, case when n < 4 then 'stale_confirmed' else 'present' end as source_presence_state
          from generate_series(1, 5) as n
      - input: ref('int_objects_seen')
        rows: [{osm_type: node, osm_id: 4, is_live: true, is_closed: true}]
      - {input: ref('int_leads_replaced'), rows: [{noco_record_id: 6}]}
      - {input: ref('lead_duplicates'), rows: [{noco_record_id: 7}]}
      - {input: ref('lead_coverage'), rows: [{noco_record_id: 7, limited_by: duplicate}]}
      - {input: ref('int_leads_traced'), rows: []}
      - input: ref('lead_protections')
        format: sql
        rows: |
          select 2 as noco_record_id, array['another source', 'edited'] as reasons
          union all select 6, array['no baseline']
      - input: ref('held_actions')
        format: sql
        rows: select 3 as noco_record_id, 'delete' as kind, array['rejected'] as holds
    expect:
      rows:
        - &gone
          noco_record_id: 1
          claim: 1
          limited_by: null
          gone_reason: its object is confirmed gone
          kept_because: its delete waits for a person
        - {<<: *gone, noco_record_id: 2, limited_by: other_source, kept_because: "another source, edited"}
        - {<<: *gone, noco_record_id: 3, kept_because: rejected}
        - &closed
          <<: *gone
          noco_record_id: 4
          gone_reason: its object is tagged as closed
          kept_because: its object is still in OSM
        - &open {<<: *gone, noco_record_id: 5, gone_reason: null, kept_because: null}
        - {<<: *closed, noco_record_id: 6, gone_reason: another business has its place}
        - {<<: *open, noco_record_id: 7, claim: 2, limited_by: duplicate}
        - {<<: *open, noco_record_id: 8, claim: 4, limited_by: other_region}
        - {<<: *open, noco_record_id: 9, claim: 3}
