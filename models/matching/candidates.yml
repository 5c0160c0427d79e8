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
  - name: a_similar_pair_is_reported_and_the_best_is_suggested
    description: >
      Ambiguous fuzzy matches are reported but not adopted: the best is suggested (6), also where it would be linked (7),
      but not where an exact row claims the object (8) or another object fits as well (9), nor under a score of 0.8 (5).
      Lead 1 matches exactly.
    model: candidates
    given:
      - input: ref('similar_pairs')
        rows:
          - &similar {noco_record_id: 6, osm_type: node, osm_id: 6, place: 1, score: 0.9}
          - {<<: *similar, osm_id: 16, place: 2, score: 0.5}
          - {<<: *similar, noco_record_id: 7, osm_id: 2}
          - {<<: *similar, noco_record_id: 8, osm_id: 3}
          - {<<: *similar, noco_record_id: 9, osm_id: 9}
          - {<<: *similar, noco_record_id: 9, osm_id: 19, place: 2}
          - {<<: *similar, noco_record_id: 1}
          - {<<: *similar, noco_record_id: 5, osm_id: 5, score: 0.79}
      - input: ref('region_leads')
        rows: [{noco_record_id: 1}, {noco_record_id: 5}, {noco_record_id: 6}, {noco_record_id: 7}, {noco_record_id: 8}, {noco_record_id: 9}]
      - input: ref('proposed_adoptions')
        rows: [{noco_record_id: 1, osm_type: node, osm_id: 3}, {noco_record_id: 2, osm_type: node, osm_id: 2}]
      - {input: ref('lead_mappings'), rows: [{noco_record_id: 12, osm_type: node, osm_id: 2, has_lead: true}]}
      - {input: ref('barred_pairs'), rows: []}
      - {input: ref('lead_duplicates'), rows: []}
      - &settings {input: "source('raw', 'setting')", rows: [{hold_score: 0.8}]}
      - &no_doubts {input: ref('answered_doubts'), rows: []}
      - &no_objects {input: ref('object_payloads'), rows: []}
      - &no_rows {input: ref('stg_leads'), rows: []}
    expect:
      rows:
        - {noco_record_id: 5, osm_id: 5, kind: match, is_suggested: false}
        - {noco_record_id: 6, osm_id: 6, kind: match, is_suggested: true}
        - {noco_record_id: 6, osm_id: 16, kind: match, is_suggested: false}
        - {noco_record_id: 7, osm_id: 2, kind: match, is_suggested: true}
        - {noco_record_id: 8, osm_id: 3, kind: match, is_suggested: false}
        - {noco_record_id: 9, osm_id: 9, kind: match, is_suggested: false}
        - {noco_record_id: 9, osm_id: 19, kind: match, is_suggested: false}

  - name: a_likely_match_holds_a_create
    description: >
      A match holds the create from `hold_score` on (1, 2), or with a caution (3). A rejected pair holds nothing (6).
      Ambiguous and unmatched candidates (7) are stored outside `noco_lead_mapping`; a linked row (8) is neither.
    model: candidates
    given:
      - input: ref('similar_pairs')
        rows:
          - {<<: *similar, noco_record_id: 1, score: 0.8}
          - {<<: *similar, noco_record_id: 2, score: 0.79}
          - {<<: *similar, noco_record_id: 3, score: 0.1, caution: may_have_moved}
          - *similar
      - {input: ref('barred_pairs'), rows: [{noco_record_id: 6, osm_type: node, osm_id: 6, rejected_kind: match}]}
      - input: ref('region_leads')
        rows:
          - &lead {noco_record_id: 1, is_trashed: false, belongs_elsewhere: false}
          - {<<: *lead, noco_record_id: 2}
          - {<<: *lead, noco_record_id: 3}
          - {noco_record_id: 6}
          - {<<: *lead, noco_record_id: 7}
          - {<<: *lead, noco_record_id: 8}
      - {input: ref('lead_duplicates'), rows: [{noco_record_id: 8}]}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('proposed_adoptions'), rows: []}
      - *settings
      - *no_doubts
      - *no_objects
      - *no_rows
    expect:
      rows:
        - {noco_record_id: 1, result_status: ambiguous, proposed_outcome: high_confidence, holds_create: true}
        - {noco_record_id: 2, result_status: ambiguous, proposed_outcome: high_confidence, holds_create: false}
        - {noco_record_id: 3, result_status: ambiguous, proposed_outcome: high_confidence, holds_create: true}
        - {noco_record_id: 6, result_status: rejected, proposed_outcome: null, holds_create: false}
        - {noco_record_id: 7, result_status: unmatched, proposed_outcome: null, holds_create: false}
