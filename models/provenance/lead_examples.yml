models:
  - name: lead_examples
    description: >
      One row for each of the region's leads, with the first lead that bears the same marks: the same writers, workflow
      columns, comments and so on. Only that example is asked why it is protected. This serves counts and reports; every
      action rests on the lead's own evidence.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: example_id
        description: "{{ doc('leads_example_id') }}"
      - name: record
        description: The example's whole row. Null for the other leads.
      - name: relationships
        description: The example's evidence. Null for the other leads.

unit_tests:
  - name: the_first_lead_with_some_marks_is_their_example
    description: Lead 2 has other marks in its row, 4 has a comment, and 5 is another region's.
    model: lead_examples
    given:
      - input: ref('region_leads')
        rows:
          - &lead {noco_record_id: 1, row_marks: 7, belongs_elsewhere: false}
          - {<<: *lead, noco_record_id: 2, row_marks: 8}
          - {<<: *lead, noco_record_id: 3}
          - {<<: *lead, noco_record_id: 4}
          - {<<: *lead, noco_record_id: 5, belongs_elsewhere: true}
      - {input: "source('raw', 'lead_comment')", rows: [{noco_record_id: 4}]}
      - {input: ref('stg_leads'), rows: []}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('lead_baselines'), rows: []}
      - {input: ref('lead_assessments'), rows: []}
      - {input: ref('downstream_uses'), rows: []}
      - {input: "source('ledger', 'lead_change')", rows: []}
      - {input: "source('ledger', 'write_journal')", rows: []}
      - {input: "source('ledger', 'action')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, example_id: 1}
        - {noco_record_id: 2, example_id: 2}
        - {noco_record_id: 3, example_id: 1}
        - {noco_record_id: 4, example_id: 4}
