models:
  - name: duplicate_leads
    description: One row for each row that is the business of another lead. Nothing is merged or deleted for it.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: region
        data_type: text
        description: >
          The region that speaks for the lead. That is the one with its object, and else the first by name that
          inspects it.
      - name: name
        data_type: text
        description: The lead's `name`.
      - name: source
        data_type: text
        description: The lead's `source`.
      - name: duplicate_of
        data_type: bigint
        description: The lead that is mapped to the business.
      - name: original_name
        data_type: text
        description: That lead's `name`.
      - name: original_source
        data_type: text
        description: That lead's `source`.
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: link_rule
        data_type: text
        description: "{{ doc('matching_link_rule') }}"
      - name: linked_by
        data_type: text
        description: The person who said so. Null where a plan found it.
      - name: linked_at
        data_type: timestamptz
        description: Since when.

unit_tests:
  - name: a_duplicate_is_named_beside_its_original
    model: duplicate_leads
    given:
      - {input: "source('ledger', 'duplicate_in_force')", rows: [{noco_record_id: 2, duplicate_of: 1}]}
      - {input: "source('raw', 'lead')", rows: [{id: 1, name: Blue Door}, {id: 2, name: The Blue Door}]}
      - {input: "source('ledger', 'lead_standing')", rows: []}
    expect:
      rows: [{noco_record_id: 2, name: The Blue Door, duplicate_of: 1, original_name: Blue Door}]
