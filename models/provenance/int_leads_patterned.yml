models:
  - name: int_leads_patterned
    description: >
      One row for each of the region's leads, with the first lead that bears the same marks. A pattern serves counts
      and reports only: every action rests on the lead's own evidence.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: example_id
        description: "{{ doc('leads_example_id') }}"

unit_tests:
  - name: leads_share_an_example_only_if_they_bear_the_same_marks
    description: 2 differs from 1 in its values and times alone. Each of the others has one mark of its own.
    model: int_leads_patterned
    given:
      - input: ref('int_leads_inspected')
        format: sql
        rows: |
          select
              n as noco_record_id, false as belongs_elsewhere, false as is_trashed, '{}'::text[] as other_source_columns,
              case n when 3 then array['Blocked'] else '{}' end as workflow_columns
          from generate_series(1, 7) as n
      - input: source('raw', 'lead')
        rows:
          - {id: 1, name: Blue Door, nc_row_meta: &visit {c_phone: {modifiedBy: scraper, modifiedTime: "2026-01-01"}}}
          - {id: 2, name: Red Door, nc_row_meta: {c_phone: {modifiedBy: scraper, modifiedTime: "2026-02-02"}}}
          - {id: 3, nc_row_meta: *visit}
          - {id: 4, nc_row_meta: {c_phone: {modifiedBy: ann, modifiedTime: "2026-01-01"}}}
          - {id: 5, nc_row_meta: *visit}
          - {id: 6, nc_row_meta: *visit}
          - {id: 7, nc_row_meta: *visit}
      - input: source('raw', 'lead_comment')
        rows: [{noco_record_id: 5}]
      - input: ref('int_downstream_rows_keyed')
        rows: [{match_key: id 6}]
      - input: source('ledger', 'lead_change')
        rows: [{noco_record_id: 7, origin: audit, changed_by: ann}]
      - {input: "source('ledger', 'write_journal')", rows: []}
      - {input: "source('ledger', 'action')", rows: []}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('int_baselines_current'), rows: []}
      - {input: ref('lead_assessments'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, example_id: 1}
        - {noco_record_id: 2, example_id: 1}
        - {noco_record_id: 3, example_id: 3}
        - {noco_record_id: 4, example_id: 4}
        - {noco_record_id: 5, example_id: 5}
        - {noco_record_id: 6, example_id: 6}
        - {noco_record_id: 7, example_id: 7}
