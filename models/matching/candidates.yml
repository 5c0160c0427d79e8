models:
  - name: candidates
    description: >
      One row for each kind of doubt about a lead and an object, and one for each lead that nothing matches. A
      candidate is never a mapping. Answered ones stay listed while the compared values stay.
    config: {contract: {enforced: true}}
    data_tests:
      - grain:
          arguments:
            columns: [kind, noco_record_id, osm_type, osm_id]
            nullable: [osm_type, osm_id]
    columns:
      - name: kind
        data_type: text
        description: "{{ doc('matching_kind') }}"
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: result_status
        data_type: text
        description: >
          `ambiguous` for a match, `collision`, `unmatched`, `rejected` for a pair that a rejection bars, and
          `needs_review` for all others.
      - name: proposed_outcome
        data_type: text
        description: >
          The mapping that accepting would make: `exact`, `high_confidence` or `remapped`. Null where accepting makes
          none.
      - name: match_rank
        data_type: integer
        description: "{{ doc('match_rank') }}"
      - name: confidence
        data_type: numeric
        description: "{{ doc('matching_confidence') }}"
      - name: is_suggested
        data_type: boolean
        description: "{{ doc('matching_is_suggested') }}"
      - name: decision
        data_type: text
        description: A person's answer that still stands, `accepted` or `rejected`. Null while the candidate is open.
      - name: holds_create
        data_type: boolean
        description: No lead is created for the object while this is true.
      - name: holds_lead
        data_type: boolean
        description: The lead is neither refreshed nor deleted while this is true.
      - name: evidence_json
        data_type: jsonb
        description: Both sides as they read and as they were compared, with the reasons.
      - name: collision_details_json
        data_type: jsonb
        description: >
          For a collision, its reasons, the number of rivals and any lead that has the object already. Otherwise
          empty.
      - name: compared_hash
        data_type: text
        description: A hash of the values that were compared. A decision stands until it changes.
      - name: fingerprint
        data_type: text
        description: "{{ doc('matching_fingerprint') }}"

unit_tests:
  - name: a_candidate_holds_what_depends_on_its_answer
    description: >
      A match holds the create from `hold_score` on (1, 2). A remap candidate prevents deletion and proposes the new
      mapping (3). A rejected duplicate frees the create (4), a rejected `reused_id` keeps the lead held (5), and a
      rejected pair holds nothing (6). Ambiguous and unmatched candidates (7) are stored outside `noco_lead_mapping`;
      a linked row (8) is neither.
    model: candidates
    given:
      - input: ref('adoption_doubts')
        rows:
          - &asked {noco_record_id: 1, kind: match, osm_type: node, osm_id: 1, confidence: 0.8, concerns_mapping: false, details: "{}"}
          - {<<: *asked, noco_record_id: 2, confidence: 0.79}
          - {<<: *asked, noco_record_id: 6}
      - input: ref('identity_doubts')
        rows:
          - {<<: *asked, noco_record_id: 3, kind: remap, concerns_mapping: true}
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
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 7, is_trashed: false, belongs_elsewhere: false}
          - {noco_record_id: 8, is_trashed: false, belongs_elsewhere: false}
      - {input: ref('lead_duplicates'), rows: [{noco_record_id: 8}]}
      - {input: "source('raw', 'setting')", rows: [{hold_score: 0.8}]}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('object_payloads'), rows: []}
      - {input: ref('stg_leads'), rows: []}
      - {input: "source('ledger', 'osm_lead_tombstone')", rows: []}
      - {input: ref('similar_pairs'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, result_status: ambiguous, proposed_outcome: high_confidence, holds_create: true, holds_lead: false}
        - {noco_record_id: 2, result_status: ambiguous, proposed_outcome: high_confidence, holds_create: false, holds_lead: false}
        - {noco_record_id: 3, result_status: needs_review, proposed_outcome: remapped, holds_create: true, holds_lead: true}
        - {noco_record_id: 4, result_status: needs_review, proposed_outcome: null, holds_create: false, holds_lead: false}
        - {noco_record_id: 5, result_status: needs_review, proposed_outcome: null, holds_create: true, holds_lead: true}
        - {noco_record_id: 6, result_status: rejected, proposed_outcome: null, holds_create: false, holds_lead: false}
        - {noco_record_id: 7, result_status: unmatched, proposed_outcome: null, holds_create: false, holds_lead: false}
