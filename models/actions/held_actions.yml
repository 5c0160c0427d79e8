models:
  - name: held_actions
    description: One row for each change that is drafted but not proposed.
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
      - name: name
        data_type: text
        description: The business's name.
      - name: holds
        data_type: text[]
        description: "{{ doc('action_holds') }}"
      - name: reasons
        data_type: jsonb
        description: For a delete, all that the twelve checks found. Otherwise the holds again.
      - name: twins
        data_type: jsonb
        description: For a create, the other objects of the same business, such as `["way/4"]`. Null if there are none.

unit_tests:
  - name: a_held_action_says_why_and_a_rejected_one_names_the_way_back
    model: held_actions
    given:
      - {input: ref('rejected_drafts'), rows: [{fingerprint: unwanted, is_rejected: true}]}
      - input: ref('drafted_creates')
        rows:
          - {osm_id: 1, holds: []}
          - {osm_id: 2, holds: [mapped twice], evidence_json: {twins: [node/1]}}
      - input: ref('drafted_refreshes')
        rows: [{osm_id: 3, holds: [], fingerprint: unwanted}]
      - input: ref('drafted_deletes')
        rows:
          - {osm_id: 4, holds: [protected by block_flags], evidence_json: {safety: {reasons: [Blocked is set]}}}
    expect:
      rows:
        - {osm_id: 2, holds: [mapped twice], reasons: [mapped twice], twins: [node/1]}
        - osm_id: 3
          holds: &rejected [rejected or undone earlier, "`osmleads rejections` shows the way back"]
          reasons: *rejected
          twins: null
        - {osm_id: 4, holds: [protected by block_flags], reasons: [Blocked is set], twins: null}
