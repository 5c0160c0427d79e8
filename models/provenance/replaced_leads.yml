models:
  - name: replaced_leads
    description: One row for each lead that a person released because another business has its place.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: mapping_id
        description: The ended mapping's id in `ledger.noco_lead_mapping`.
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"

unit_tests:
  - name: a_released_lead_is_replaced_unless_trashed_or_adopted
    model: replaced_leads
    given:
      - input: source('ledger', 'mapping_in_force')
        rows:
          - &released {noco_record_id: 1, osm_type: node, osm_id: 7, active: false}
          - {<<: *released, noco_record_id: 2}
          - {<<: *released, noco_record_id: 3}
          - {<<: *released, noco_record_id: 4, active: true}
      - input: ref('region_objects')
        rows: [{osm_type: node, osm_id: 7}]
      - input: ref('region_leads')
        format: sql
        rows: select n as noco_record_id, n = 2 as is_trashed from generate_series(1, 4) as n
      - input: ref('lead_mappings')
        rows: [{noco_record_id: 3}]
    expect:
      rows:
        - {noco_record_id: 1}
