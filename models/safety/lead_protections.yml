models:
  - name: lead_protections
    description: >
      One row for each of the region's leads, mapped or not, with short names for what protects it. Presence, mapping
      and candidates are left out.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: reasons
        data_type: text[]
        description: Short names of its objections, such as `edited`, and then the row's unreadable values.

unit_tests:
  - name: objections_get_their_short_names_in_order
    model: lead_protections
    given:
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, belongs_elsewhere: false, problems: []}
          - {noco_record_id: 2, belongs_elsewhere: false, problems: [oversized_value]}
      - input: ref('lead_objections')
        rows:
          - {noco_record_id: 1, reason: not_stale}
          - {noco_record_id: 2, reason: marker_set, subject: Blocked}
          - {noco_record_id: 2, reason: person_edited}
          - {noco_record_id: 2, reason: workflow_edited}
      - input: ref('wordings')
        rows:
          - {topic: reason, code: not_stale}
          - {topic: reason, code: marker_set, label: "%s is set", label_order: 2}
          - {topic: reason, code: person_edited, label: edited, label_order: 1}
          - {topic: reason, code: workflow_edited, label: edited, label_order: 1}
    expect:
      rows:
        - {noco_record_id: 1, reasons: []}
        - {noco_record_id: 2, reasons: [edited, Blocked is set, oversized_value]}
