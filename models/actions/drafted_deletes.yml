models:
  - name: drafted_deletes
    description: One row for each lead whose object is absent or, in a clean-up, out of scope, and for each late twin.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: kind
        description: "{{ doc('action_kind') }}"
      - name: noco_record_id
        description: "{{ doc('action_noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: values_before
        description: "{{ doc('action_values_before') }}"
      - name: values_after
        description: "{{ doc('action_values_after') }}"
      - name: reasons
        description: "{{ doc('action_reasons') }}"
      - name: evidence_json
        description: "{{ doc('action_evidence_json') }}"
      - name: fingerprint
        description: "{{ doc('action_fingerprint') }}"
      - name: holds
        description: "{{ doc('action_holds') }}"

unit_tests:
  - name: a_delete_is_held_unless_all_twelve_checks_pass
    description: The objects of 4 and 5 are live, but 4 is a late twin.
    model: drafted_deletes
    given:
      - input: ref('lead_assessments')
        rows:
          - {noco_record_id: 1, is_live: false, decision: safe_to_delete}
          - {noco_record_id: 2, is_live: false, decision: protected, failed_checks: "enrichment, edits or comments"}
          - {noco_record_id: 3, is_live: false, decision: null}
          - {noco_record_id: 4, is_live: true, decision: safe_to_delete, twin_of: 5}
          - {noco_record_id: 5, is_live: true, decision: safe_to_delete}
      - {input: ref('out_of_scope_objects'), rows: []}
      - &no_baselines {input: ref('lead_baselines'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, kind: delete, holds: []}
        - {noco_record_id: 2, kind: delete, holds: ["protected by enrichment, edits or comments"]}
        - {noco_record_id: 3, kind: delete, holds: [not known to be safe]}
        - {noco_record_id: 4, kind: delete, holds: []}

  - name: a_clean_up_deletes_only_what_its_profile_once_covered
    model: drafted_deletes
    overrides: {vars: {cleanup_profile: luxeillum}}
    given: &clean_up
      - input: ref('lead_assessments')
        rows:
          - &unwanted {noco_record_id: 1, osm_type: node, osm_id: 1, is_live: true, waives_staleness: true, decision: safe_to_delete}
          - {<<: *unwanted, noco_record_id: 2, osm_id: 2}
          - {<<: *unwanted, noco_record_id: 3, osm_id: 3, decision: protected, failed_checks: edits or comments}
          - {<<: *unwanted, noco_record_id: 4, osm_id: 4, is_live: false, waives_staleness: false}
      - input: ref('out_of_scope_objects')
        rows:
          - {osm_type: node, osm_id: 1, is_uncovered_business: false}
          - {osm_type: node, osm_id: 2, is_uncovered_business: true}
          - {osm_type: node, osm_id: 3, is_uncovered_business: false}
      - *no_baselines
    expect:
      rows:
        - {noco_record_id: 1, holds: []}
        - {noco_record_id: 2, holds: [a live business that the profile never covered; `--include-uncovered` plans it]}
        - {noco_record_id: 3, holds: [protected by edits or comments]}

  - name: a_clean_up_takes_uncovered_businesses_when_told_to
    model: drafted_deletes
    overrides: {vars: {cleanup_profile: luxeillum, include_uncovered: true}}
    given: *clean_up
    expect:
      rows:
        - {noco_record_id: 1, holds: []}
        - {noco_record_id: 2, holds: []}
        - {noco_record_id: 3, holds: [protected by edits or comments]}
