models:
  - name: rejected_drafts
    description: One row for each drafted change to a business of which a person has rejected or undone anything.
    data_tests:
      - grain: {arguments: {columns: [fingerprint]}}
    columns:
      - name: fingerprint
        description: "{{ doc('action_fingerprint') }}"
      - name: is_rejected
        description: >
          Whether it is what was rejected, and so is held. Otherwise it is proposed, but only a person can approve it.

unit_tests:
  - name: a_rejection_follows_the_business_to_other_objects
    description: >
      The create of node 1 was rejected; way 2 is its twin, and way 3 is another café's. Node 4 has a new name since
      its create was rejected, and a twin of that name.
      Lead 5 has been remapped since its delete was rejected, and lead 6 never was.
    model: rejected_drafts
    given:
      - input: source('ledger', 'rejection')
        rows:
          - &declined
            decision_id: 1
            kind: create
            osm_type: node
            osm_id: 1
            is_lifted: false
            evidence_json: {payload: {tags: {name: Blue Door}}, keys: {name_key: blue door}}
          - {<<: *declined, osm_id: 4}
          - {<<: *declined, osm_id: 7, is_lifted: true}
          - {<<: *declined, kind: delete, osm_id: 5, noco_record_id: 5, evidence_json: &gone {waive_staleness: false}}
      - input: ref('drafted_creates')
        rows:
          - &create
            fingerprint: new hours
            kind: create
            osm_type: node
            osm_id: 1
            evidence_json: {payload: {tags: {name: Blue Door, opening_hours: 24/7}}}
          - {<<: *create, fingerprint: twin, osm_type: way, osm_id: 2, evidence_json: {payload: {tags: {email: a@b.mc}}}}
          - {<<: *create, fingerprint: stranger, osm_type: way, osm_id: 3}
          - {<<: *create, fingerprint: renamed, osm_id: 4, evidence_json: {payload: {tags: {name: Red Door}}}}
          - {<<: *create, fingerprint: twin of the renamed, osm_type: way, osm_id: 8}
          - {<<: *create, fingerprint: asked for again, osm_id: 7}
      - input: ref('drafted_deletes')
        rows:
          - {fingerprint: remapped, kind: delete, osm_type: way, osm_id: 5, noco_record_id: 5, evidence_json: *gone}
          - {fingerprint: another, kind: delete, osm_type: way, osm_id: 6, noco_record_id: 6, evidence_json: *gone}
      - input: ref('drafted_refreshes')
        rows: [{fingerprint: closure, kind: refresh, osm_type: way, osm_id: 5, noco_record_id: 5}]
      - input: ref('business_pairs')
        rows:
          - {standing: leadless, known_osm_type: node, known_osm_id: 1, osm_type: way, osm_id: 2}
          - {standing: wanted, known_osm_type: node, known_osm_id: 9, osm_type: way, osm_id: 3}
          - {standing: wanted, known_osm_type: node, known_osm_id: 4, osm_type: way, osm_id: 8}
      - input: ref('region_objects')
        rows: [{osm_type: node, osm_id: 1, name_key: blue door}, {osm_type: node, osm_id: 4, name_key: red door}]
    expect:
      rows:
        - {fingerprint: new hours, is_rejected: true}
        - {fingerprint: twin, is_rejected: true}
        - {fingerprint: renamed, is_rejected: false}
        - {fingerprint: twin of the renamed, is_rejected: false}
        - {fingerprint: remapped, is_rejected: true}
        - {fingerprint: closure, is_rejected: false}
