models:
  - name: stg_mappings
    description: One row for each mapping of a lead to an object, active or ended.
    data_tests:
      - grain: {arguments: {columns: [mapping_id]}}
    columns:
      - name: mapping_id
        description: "{{ doc('mapping_id') }}"
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: adoption_outcome
        description: How the two came together, one of `exact`, `high_confidence` and `remapped`.
      - name: adoption_rule
        description: The name of the rule that made the mapping.
      - name: confidence
        description: The match's score, from 0 to 1.
      - name: evidence_json
        description: What was compared when the mapping was made.
      - name: active
        description: The mapping has not ended. A lead, and an object, has at most one such.
      - name: superseded_by_mapping_id
        description: The mapping that took this one's place. Null if none did.
      - name: ended_reason
        description: >-
          One of `remapped`, `detached`, `replaced`, `withdrawn`, `deleted` and `lead_removed`. Null while the mapping
          is active.
