models:
  - name: downstream_matches
    description: One row for each lead and each downstream row that names it.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id, table_name, downstream_row]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: table_name
        description: The downstream table's name in the settings.
      - name: downstream_row
        description: "{{ doc('leads_downstream_row') }}"
      - name: match_key
        description: The surest key that the two share, such as `id 245` or `site bluedoor.example`.
      - name: is_in_campaign
        description: The row is marked as part of a campaign.
      - name: is_shared
        description: They share nothing but a website that several businesses have.

unit_tests:
  - name: a_match_is_shared_only_if_all_its_keys_are
    model: downstream_matches
    given:
      - input: ref('lead_evidence')
        rows: [{noco_record_id: 1, downstream_keys: [1, 2]}, {noco_record_id: 2, downstream_keys: [2]}, {noco_record_id: 3}]
      - input: ref('downstream_uses')
        rows:
          - {key_hash: 1, match_key: id 1, is_shared: false}
          - {key_hash: 2, match_key: site chain.example, is_shared: true}
    expect:
      rows:
        - {noco_record_id: 1, match_key: id 1, is_shared: false}
        - {noco_record_id: 2, match_key: site chain.example, is_shared: true}
