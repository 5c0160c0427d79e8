models:
  - name: lead_duplicates
    description: >
      One row for each inspected lead that is the business of another lead: the ledger's links that still hold, and
      those that this build makes. A link is no mapping, and leads to no action.
    config: {contract: {enforced: true}}
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id]
    columns:
      - name: link_id
        data_type: bigint
        description: The link's id in `ledger.duplicate_link`. Null for one that this build makes.
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: duplicate_of
        data_type: bigint
        description: "{{ doc('matching_duplicate_of') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: link_rule
        data_type: text
        description: "{{ doc('matching_link_rule') }}"
      - name: confidence
        data_type: numeric
        description: "{{ doc('matching_confidence') }}"
      - name: compared_hash
        data_type: text
        description: For a new link, a hash of the row's compared values. The link lasts while it stays.
      - name: evidence_json
        data_type: jsonb
        description: For a new link, the row and the object as they read and as they were compared.
