models:
  - name: int_leads_to_score
    description: One row for each lead whose pairs changed, and for each of its rivals. A full build has none.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"

unit_tests:
  - name: a_barred_pair_has_its_rivals_scored_again
    model: int_leads_to_score
    overrides:
      macros: {changes_of: "(select 1 as noco_record_id, 'node' as osm_type, 1 as osm_id, 4 as object_number)"}
    given:
      - input: ref('int_pairs_compared')
        rows: [{noco_record_id: 1, object_number: 4}, {noco_record_id: 2, object_number: 4}, {noco_record_id: 3, object_number: 8}]
      - {input: ref('int_pairs_barred'), rows: []}
    expect:
      rows: [{noco_record_id: 1}, {noco_record_id: 2}]
