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
  - name: the_first_lead_of_a_pattern_is_its_example
    model: int_leads_patterned
    given:
      - input: ref('int_leads_marked')
        format: sql
        rows: select n as noco_record_id, n % 2 as pattern from generate_series(1, 3) as n
    expect:
      rows: [{noco_record_id: 1, example_id: 1}, {noco_record_id: 2, example_id: 2}, {noco_record_id: 3, example_id: 1}]
