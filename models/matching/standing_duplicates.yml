models:
  - name: standing_duplicates
    description: >
      One row for each inspected lead whose link in the ledger still holds. It is not matched again. A link that a plan
      made lapses when the row's compared values change; a person's does not.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id]
    columns:
      - name: link_id
        description: The link's id in `ledger.duplicate_link`.
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: duplicate_of
        description: "{{ doc('matching_duplicate_of') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: link_rule
        description: "{{ doc('matching_link_rule') }}"
      - name: confidence
        description: "{{ doc('matching_confidence') }}"

unit_tests:
  - name: a_link_stands_until_its_grounds_go
    description: >
      A plan's link stands (1) until the row changes (2); a person's stands even then (3). A mapped lead is a duplicate
      while its own object has ended (4), and no longer once that is back (5).
    model: standing_duplicates
    given:
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, compared_hash: a}
          - {noco_record_id: 2, compared_hash: changed}
          - {noco_record_id: 3, compared_hash: changed}
          - {noco_record_id: 4, mapping_id: 4}
          - {noco_record_id: 5, mapping_id: 5}
      - input: source('ledger', 'duplicate_in_force')
        rows:
          - {noco_record_id: 1, compared_hash: a}
          - {noco_record_id: 2, compared_hash: a}
          - {noco_record_id: 3}
          - {noco_record_id: 4}
          - {noco_record_id: 5}
      - input: ref('stg_mappings')
        rows:
          - {mapping_id: 4, osm_type: node, osm_id: 4}
          - {mapping_id: 5, osm_type: node, osm_id: 5}
      - input: ref('region_objects')
        rows:
          - {osm_type: node, osm_id: 4, is_live_business: false}
          - {osm_type: node, osm_id: 5, is_live_business: true}
    expect:
      rows: [{noco_record_id: 1}, {noco_record_id: 3}, {noco_record_id: 4}]
