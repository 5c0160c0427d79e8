models:
  - name: answered_doubts
    description: >
      One row for each doubt of `adoption_doubts` and `identity_doubts`, with its evidence, a person's answer if one
      stands, and what it holds until then. These are all the candidates that can hold a mapped lead.
    data_tests:
      - grain: {arguments: {columns: [kind, noco_record_id, osm_type, osm_id]}}
    columns:
      - name: kind
        description: "{{ doc('matching_kind') }}"
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: result_status
        description: >
          `ambiguous` for a match, `collision`, `unmatched`, `rejected` for a pair that a rejection bars, and
          `needs_review` for all others.
      - name: proposed_outcome
        description: >
          The mapping that accepting would make: `exact`, `high_confidence` or `remapped`. Null where accepting makes
          none.
      - name: match_rank
        description: "{{ doc('match_rank') }}"
      - name: confidence
        description: "{{ doc('matching_confidence') }}"
      - name: is_suggested
        description: "{{ doc('matching_is_suggested') }}"
      - name: decision
        description: A person's answer that still stands, `accepted` or `rejected`. Null while the candidate is open.
      - name: holds_create
        description: No lead is created for the object while this is true.
      - name: holds_lead
        description: The lead is neither refreshed nor deleted while this is true.
      - name: evidence_json
        description: Both sides as they read and as they were compared, with the reasons.
      - name: collision_details_json
        description: >
          For a collision, its reasons, the number of rivals and any lead that has the object already. Otherwise empty.
      - name: compared_hash
        description: A hash of the values that were compared. A decision stands until it changes.

unit_tests:
  - name: a_move_is_not_suggested_to_an_object_that_other_rows_claim
    description: Lead 1 bears the id of node 1, so the move of lead 2 there is not suggested. That of lead 3 to node 2 is.
    model: answered_doubts
    given:
      - input: ref('adoption_doubts')
        rows:
          - &claim {noco_record_id: 1, kind: collision, osm_id: 1, suggested_because: bears_id, details: "{}"}
      - input: ref('identity_doubts')
        rows:
          - {<<: *claim, noco_record_id: 2, kind: remap, suggested_because: likely_successor}
          - {<<: *claim, noco_record_id: 3, kind: remap, suggested_because: likely_successor, osm_id: 2}
      - {input: ref('stg_decided_candidates'), rows: []}
      - {input: ref('barred_pairs'), rows: []}
      - {input: ref('region_leads'), rows: []}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('object_payloads'), rows: []}
      - {input: ref('stg_leads'), rows: []}
      - {input: "source('ledger', 'osm_lead_tombstone')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, is_suggested: true}
        - {noco_record_id: 2, is_suggested: false}
        - {noco_record_id: 3, is_suggested: true}

  - name: a_candidate_holds_what_depends_on_its_answer
    description: >
      A remap candidate prevents deletion and proposes the new mapping (3). A rejected duplicate frees the create (4), a
      rejected `reused_id` keeps the lead held (5), and a pair that a person parted is not asked about again (6).
      Whether 3 has ended is not asked while it may have moved.
    model: answered_doubts
    given:
      - input: ref('adoption_doubts')
        rows:
          - &asked {noco_record_id: 6, kind: collision, osm_type: node, osm_id: 1, concerns_mapping: false, details: "{}"}
      - input: ref('identity_doubts')
        rows:
          - {<<: *asked, noco_record_id: 3, kind: remap, concerns_mapping: true}
          - {<<: *asked, noco_record_id: 3, kind: ended, concerns_mapping: true}
          - {<<: *asked, noco_record_id: 4, kind: duplicate}
          - {<<: *asked, noco_record_id: 5, kind: reused_id, concerns_mapping: true, details: '{"compared": ""}'}
      - input: ref('stg_decided_candidates')
        format: sql
        rows: |
          select
              *, 1 as candidate_id, 'node' as osm_type, 1 as osm_id, 'rejected' as decision, md5('') as compared_hash,
              '{}'::jsonb as evidence_json
          from (values (4, 'duplicate'), (5, 'reused_id')) as given (noco_record_id, kind)
      - {input: ref('barred_pairs'), rows: [{noco_record_id: 6, osm_type: node, osm_id: 1, rejected_kind: match}]}
      - {input: ref('region_leads'), rows: []}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('object_payloads'), rows: []}
      - {input: ref('stg_leads'), rows: []}
      - {input: "source('ledger', 'osm_lead_tombstone')", rows: []}
    expect:
      rows:
        - {noco_record_id: 3, result_status: needs_review, proposed_outcome: remapped, holds_create: true, holds_lead: true}
        - {noco_record_id: 4, result_status: needs_review, proposed_outcome: null, holds_create: false, holds_lead: false}
        - {noco_record_id: 5, result_status: needs_review, proposed_outcome: null, holds_create: true, holds_lead: true}
