models:
  - name: int_businesses_to_pair
    description: One row for each known business that shares a block with a changed object. A full build has none.
    data_tests:
      - grain: {arguments: {columns: [known_id]}}
    columns:
      - name: known_id
        description: "{{ doc('matching_known_id') }}"

unit_tests:
  - name: a_business_in_a_changed_block_is_paired_again
    model: int_businesses_to_pair
    given:
      - {input: ref('int_target_blocks'), rows: [{osm_type: node, osm_id: 1, block: 10}]}
      - {input: ref('int_known_blocks'), rows: [{known_id: 1, block: 10}, {known_id: 2, block: 20}]}
      - {input: ref('int_objects_normalized'), rows: []}
      - {input: ref('int_objects_chained'), rows: []}
      - {input: ref('int_businesses_known'), rows: []}
    expect:
      rows: [{known_id: 1}]

  - name: a_changed_object_brings_the_businesses_of_its_unchanged_blocks
    model: int_businesses_to_pair
    overrides:
      macros: {changes_of: "(select 'node' as osm_type, 1 as osm_id, 'wanted' as standing, 0 as block)"}
    given:
      - input: ref('int_target_blocks')
        rows: [{osm_type: node, osm_id: 1, block: 10}, {osm_type: node, osm_id: 2, block: 20}]
      - {input: ref('int_known_blocks'), rows: [{known_id: 1, block: 10}, {known_id: 2, block: 20}]}
      - {input: ref('int_objects_normalized'), rows: []}
      - {input: ref('int_objects_chained'), rows: []}
      - {input: ref('int_businesses_known'), rows: []}
    expect:
      rows: [{known_id: 1}]
