models:
  - name: actions
    description: One row for each change that a plan would freeze.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [kind, osm_type, osm_id, noco_record_id], nullable: [noco_record_id]}}
    columns:
      - name: kind
        data_type: text
        description: "{{ doc('action_kind') }}"
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('action_noco_record_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: values_before
        data_type: jsonb
        description: "{{ doc('action_values_before') }}"
      - name: values_after
        data_type: jsonb
        description: "{{ doc('action_values_after') }}"
      - name: reasons
        data_type: text[]
        description: "{{ doc('action_reasons') }}"
      - name: evidence_json
        data_type: jsonb
        description: "{{ doc('action_evidence_json') }}"
      - name: fingerprint
        data_type: text
        description: "{{ doc('action_fingerprint') }}"

unit_tests:
  - name: only_what_nothing_holds_is_proposed
    description: Holds that are null hold too. A person has rejected the create of 3.
    model: actions
    given:
      - {input: ref('rejected_drafts'), rows: [{fingerprint: unwanted, is_rejected: true}]}
      - {input: ref('suspicious_changes'), rows: []}
      - input: ref('drafted_creates')
        rows:
          - {kind: create, osm_id: 1, holds: []}
          - {kind: create, osm_id: 2, holds: [mapped twice]}
          - {kind: create, osm_id: 3, holds: [], fingerprint: unwanted}
      - input: ref('drafted_refreshes')
        rows:
          - {kind: refresh, osm_id: 4, noco_record_id: 4, holds: []}
          - {kind: refresh, osm_id: 5, noco_record_id: 5, holds: null}
      - input: ref('drafted_deletes')
        rows: [{kind: delete, osm_id: 6, noco_record_id: 6, holds: []}]
    expect:
      rows:
        - {kind: create, osm_id: 1}
        - {kind: refresh, osm_id: 4}
        - {kind: delete, osm_id: 6}

  - name: a_business_that_is_gone_and_cannot_be_deleted_is_marked_closed
    description: Lead 2 is protected, and a person has rejected the delete of 3.
    model: actions
    given:
      - {input: ref('rejected_drafts'), rows: [{fingerprint: unwanted, is_rejected: true}]}
      - {input: ref('suspicious_changes'), rows: []}
      - input: ref('drafted_refreshes')
        rows:
          - {kind: refresh, noco_record_id: 1, holds: []}
          - {kind: refresh, noco_record_id: 2, holds: []}
          - {kind: refresh, noco_record_id: 3, holds: []}
      - input: ref('drafted_deletes')
        rows:
          - {kind: delete, noco_record_id: 1, holds: []}
          - {kind: delete, noco_record_id: 2, holds: [protected by enrichment]}
          - {kind: delete, noco_record_id: 3, holds: [], fingerprint: unwanted}
      - {input: ref('drafted_creates'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, kind: delete}
        - {noco_record_id: 2, kind: refresh}
        - {noco_record_id: 3, kind: refresh}

  - name: a_suspicion_or_an_earlier_rejection_needs_a_person
    model: actions
    given:
      - input: ref('drafted_refreshes')
        rows:
          - &refresh
            {kind: refresh, osm_type: node, osm_id: 1, noco_record_id: 1, holds: [], reasons: [new], evidence_json: {}}
          - {<<: *refresh, osm_id: 2, noco_record_id: 2}
          - {<<: *refresh, osm_id: 3, noco_record_id: 3, fingerprint: after a no}
      - input: ref('suspicious_changes')
        rows: [{kind: refresh, osm_type: node, osm_id: 2, suspicion: junk in a name, reasons: ["suspicious: junk"]}]
      - {input: ref('rejected_drafts'), rows: [{fingerprint: after a no, is_rejected: false}]}
      - {input: ref('drafted_creates'), rows: []}
      - {input: ref('drafted_deletes'), rows: []}
    expect:
      rows:
        - {osm_id: 1, reasons: [new], evidence_json: {}}
        - osm_id: 2
          reasons: [new, "suspicious: junk"]
          evidence_json: {needs_person: suspicious, suspicion: junk in a name}
        - osm_id: 3
          reasons: [new, a person rejected another change to this business]
          evidence_json: {needs_person: follows_rejection}
