models:
  - name: lead_fates
    description: >
      One row for each mapped lead, with whether its business has ended. It weighs the fate of its object, that
      object's presence, people's answers, and the other objects and leads in which the business may live on.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: closure
        description: "{{ doc('leads_closure') }}"
      - name: gone_reason
        description: "{{ doc('leads_gone_reason') }}"
      - name: closing_tag
        description: "{{ doc('leads_closing_tag') }}"
      - name: may_have_moved
        description: A person has yet to say whether another object is the business. Until then it is not closed.
      - name: is_refreshed
        description: The object's tags describe the lead's business, so their values are offered to it.
      - name: is_open
        description: The business trades, pauses or lives on elsewhere, so a `CLOSED` is to be cleared.

unit_tests:
  - name: a_business_that_lives_on_in_another_lead_has_not_ended
    description: >
      Each object is closed or stale. 2 is the duplicate of the live lead 9, and a person said that 3 has another
      object. But 4 duplicates 1, which has ended too. 5 and 6 may have moved, but only 5 was closed on
      named evidence.
    model: lead_fates
    given:
      - input: ref('object_fates')
        rows:
          - &closed {noco_record_id: 1, osm_type: node, osm_id: 1, object_state: closed, closure: disused trade,
                     has_our_status: true}
          - {<<: *closed, noco_record_id: 2}
          - {<<: *closed, noco_record_id: 3, osm_id: 2, object_state: absent, closure: null}
          - {<<: *closed, noco_record_id: 4, osm_id: 2, object_state: absent, closure: null}
          - {<<: *closed, noco_record_id: 5}
          - {<<: *closed, noco_record_id: 6}
      - &presence
        input: ref('source_presence')
        rows: [{osm_type: node, osm_id: 1}, {osm_type: node, osm_id: 2, source_presence_state: stale_confirmed}]
      - input: ref('standing_duplicates')
        rows: [{noco_record_id: 2, duplicate_of: 9}, {noco_record_id: 4, duplicate_of: 1}]
      - input: ref('answered_doubts')
        rows:
          - {noco_record_id: 3, kind: duplicate, decision: accepted}
          - {noco_record_id: 5, kind: remap, holds_lead: true}
          - {noco_record_id: 6, kind: remap, holds_lead: true}
      - {input: ref('stg_decided_candidates'), rows: []}
      - &closures
        input: source('ledger', 'action')
        rows: [{noco_record_id: 5, pattern: marked CLOSED (name)}, {noco_record_id: 6, pattern: marked CLOSED}]
    expect:
      rows:
        - {noco_record_id: 1, closure: disused trade, is_open: false, may_have_moved: false}
        - {noco_record_id: 2, closure: null, is_open: true, may_have_moved: false}
        - {noco_record_id: 3, closure: null, is_open: true, may_have_moved: false}
        - {noco_record_id: 4, closure: object gone, is_open: false, may_have_moved: false}
        - {noco_record_id: 5, closure: disused trade, is_open: false, may_have_moved: true}
        - {noco_record_id: 6, closure: disused trade, is_open: true, may_have_moved: true}

  - name: where_the_evidence_disagrees_only_a_person_closes
    description: >
      1 is answered as ended, 2 as trading, and 3 to 5 wait. We had closed 4 and 5, but 5 on an earlier answer.
      6 pauses without a trade.
    model: lead_fates
    given:
      - input: ref('object_fates')
        rows:
          - &doubted {noco_record_id: 1, osm_type: node, osm_id: 1, object_state: tradeless}
          - {<<: *doubted, noco_record_id: 2}
          - {<<: *doubted, noco_record_id: 3, object_state: other_use}
          - {<<: *doubted, noco_record_id: 4, has_our_status: true, looks_alive: true}
          - {<<: *doubted, noco_record_id: 5, has_our_status: true, looks_alive: true}
          - {<<: *doubted, noco_record_id: 6, object_state: paused, has_our_status: true, looks_alive: true}
      - *presence
      - *closures
      - {input: ref('standing_duplicates'), rows: []}
      - input: ref('answered_doubts')
        rows:
          - {noco_record_id: 1, kind: ended, decision: accepted}
          - {noco_record_id: 2, kind: ended, decision: rejected}
          - {noco_record_id: 3, kind: ended}
          - {noco_record_id: 4, kind: ended}
          - {noco_record_id: 5, kind: ended}
      - {input: ref('stg_decided_candidates'), rows: [{noco_record_id: 5, kind: ended, decision: accepted}]}
    expect:
      rows:
        - {noco_record_id: 1, closure: answered, is_open: false, is_refreshed: false}
        - {noco_record_id: 2, closure: null, is_open: true, is_refreshed: true}
        - {noco_record_id: 3, closure: null, is_open: false, is_refreshed: false}
        - {noco_record_id: 4, closure: null, is_open: true, is_refreshed: false}
        - {noco_record_id: 5, closure: null, is_open: false, is_refreshed: false}
        - {noco_record_id: 6, closure: null, is_open: true, is_refreshed: false}
