models:
  - name: questions
    description: >
      One row for each open candidate whose answer can change an action. All other candidates are findings, which wait
      for nobody.
    config: {contract: {enforced: true}}
    data_tests:
      - grain:
          arguments:
            columns: [fingerprint]
    columns:
      - name: fingerprint
        data_type: text
        description: "{{ doc('matching_fingerprint') }}"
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
      - name: stake
        data_type: text
        description: "What waits for the answer: `holds a lead`, `holds a create` or `would keep a lead current`."
      - name: question_key
        data_type: text
        description: Equal for the candidates that one choice settles, such as the sides of a collision.

unit_tests:
  - name: only_a_candidate_that_can_change_an_action_is_a_question
    description: >
      Questions: a held OSM lead (1), a held create (3), an OSM row without an object (5), and two rivals as one (7, 8).
      Findings: a held lead of another source (2), a weak match (4), a row whose object has a lead (6), a match to a
      contested object (9), an answered one (10), and one about a hotel room (11).
    model: questions
    given:
      - input: ref('candidates')
        rows:
          - {noco_record_id: 1, fingerprint: a, kind: remap, osm_type: node, osm_id: 1, holds_lead: true}
          - {noco_record_id: 2, fingerprint: b, kind: remap, osm_type: node, osm_id: 2, holds_lead: true}
          - &match {noco_record_id: 3, fingerprint: c, kind: match, osm_type: node, osm_id: 3, holds_create: true, proposed_outcome: high_confidence}
          - {<<: *match, noco_record_id: 4, holds_create: false}
          - {<<: *match, noco_record_id: 5, fingerprint: e, osm_id: 5, holds_create: false}
          - {<<: *match, noco_record_id: 6, osm_id: 6}
          - {<<: *match, noco_record_id: 7, osm_id: 7, kind: collision, collision_details_json: '{"rival_leads": 2}'}
          - {<<: *match, noco_record_id: 8, osm_id: 7, kind: collision, collision_details_json: '{"rival_leads": 2}'}
          - {<<: *match, noco_record_id: 9, osm_id: 7}
          - {<<: *match, noco_record_id: 10, decision: rejected}
          - {<<: *match, noco_record_id: 11, osm_id: 11}
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: 11, why_no_business: it is a room}]}
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, is_osm_source: true}
          - {noco_record_id: 5, is_osm_source: true}
          - {noco_record_id: 6, is_osm_source: true}
          - {noco_record_id: 11, is_osm_source: true}
      - input: ref('wanted_objects')
        rows: [{osm_type: node, osm_id: 3}, {osm_type: node, osm_id: 6}, {osm_type: node, osm_id: 7}]
      - {input: ref('lead_mappings'), rows: [{osm_type: node, osm_id: 6, has_lead: true}]}
    expect:
      rows:
        - {noco_record_id: 1, stake: holds a lead, question_key: a}
        - {noco_record_id: 3, stake: holds a create, question_key: c}
        - {noco_record_id: 5, stake: would keep a lead current, question_key: e}
        - {noco_record_id: 7, stake: holds a create, question_key: node/7}
        - {noco_record_id: 8, stake: holds a create, question_key: node/7}
