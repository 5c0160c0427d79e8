models:
  - name: barred_pairs
    description: >
      One row for each lead and object that a person parted, and that no rank may pair again. Detaching or replacing
      bars the pair until it is attached again. A rejection bars it until the compared values change.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, osm_type, osm_id]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: ended_reason
        description: "`detached` or `replaced`, if that is how the pair's last mapping ended."
      - name: rejected_kind
        description: "`match`, `collision` or `remap`, if such a candidate was rejected."

unit_tests:
  - name: a_pair_is_barred_while_a_persons_word_stands
    description: >
      Detached (1), and attached again (2). Rejected (3), and changed since (4). A rejected `reused_id` bars nothing (5).
      A detached link (6), and one that was made again and then lapsed (7). Rejected, and only its keys respelled (8).
    model: barred_pairs
    given:
      - input: ref('stg_mappings')
        rows:
          - {mapping_id: 1, noco_record_id: 1, osm_type: node, osm_id: 1, ended_reason: detached}
          - {mapping_id: 2, noco_record_id: 2, osm_type: node, osm_id: 1, ended_reason: detached}
          - {mapping_id: 3, noco_record_id: 2, osm_type: node, osm_id: 1}
      - input: ref('stg_decided_candidates')
        format: sql
        rows: |
          select
              noco_record_id, kind, 'node' as osm_type, 1 as osm_id, 'rejected' as decision, md5('ab') as compared_hash,
              '{"lead": {"name": "Ada"}, "object": {}, "values_version": 2}'::jsonb as evidence_json
          from (values (3, 'match'), (4, 'match'), (5, 'reused_id'), (8, 'match')) as given (noco_record_id, kind)
      - input: ref('stg_leads')
        rows: [{noco_record_id: 3}, {noco_record_id: 4, name: Bo}, {noco_record_id: 5}, {noco_record_id: 8, name: Ada}]
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 3, compared_hash: a}
          - {noco_record_id: 4, compared_hash: changed}
          - {noco_record_id: 5, compared_hash: a}
          - {noco_record_id: 8, compared_hash: respelled}
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: 1, compared_hash: b}]}
      - input: source('ledger', 'duplicate_link')
        rows:
          - {id: 1, noco_record_id: 6, osm_type: node, osm_id: 1, ended_reason: detached}
          - {id: 2, noco_record_id: 7, osm_type: node, osm_id: 1, ended_reason: detached}
          - {id: 3, noco_record_id: 7, osm_type: node, osm_id: 1, ended_reason: lapsed}
    expect:
      rows:
        - {noco_record_id: 1, ended_reason: detached, rejected_kind: null}
        - {noco_record_id: 3, ended_reason: null, rejected_kind: match}
        - {noco_record_id: 6, ended_reason: null, rejected_kind: null}
        - {noco_record_id: 8, ended_reason: null, rejected_kind: match}
