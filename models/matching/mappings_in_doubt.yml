models:
  - name: mappings_in_doubt
    description: One row for each automatic mapping that would not be made today. It stands until a person detaches it.
    config: {contract: {enforced: true}}
    data_tests:
      - grain:
          arguments:
            columns: [mapping_id]
    columns:
      - name: mapping_id
        data_type: bigint
        description: "{{ doc('mapping_id') }}"
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: adoption_rule
        data_type: text
        description: "{{ doc('matching_adoption_rule') }}"
      - name: cause
        data_type: text
        description: >
          `the rules changed` if both sides still read as they did at adoption, else `the lead or the object changed`.
