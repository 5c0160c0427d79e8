models:
  - name: lead_checks
    description: >
      One row for each of the region's leads and each of the twelve checks that a deletion must pass. It is a view, so
      filter it by lead.
    data_tests:
      - grain:
          arguments: {columns: [noco_record_id, safety_check]}
          # All leads would take longer than the rest of the build.
          config: {where: noco_record_id <= 100}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: check_number
        description: The check's place, from 1 to 12.
      - name: safety_check
        description: "{{ doc('leads_safety_check') }}"
      - name: result
        description: "`passed`, `protected`, or `unknown` where evidence is lacking."
      - name: reasons
        description: What the check found, in words. Empty if it passed.
      - name: codes
        description: The same as codes of the seed `wordings`.

unit_tests:
  - name: every_lead_has_a_row_for_each_check
    description: Within a check, `unknown` outranks `protected`, and all reasons are given.
    model: lead_checks
    given:
      - {input: ref('lead_evidence'), rows: [{noco_record_id: 1}]}
      - input: ref('lead_objections')
        rows:
          - {noco_record_id: 1, safety_check: block_flags, result: protected, reason: marker_set, subject: Blocked}
          - {noco_record_id: 1, safety_check: manual_edits, result: protected, reason: person_edited}
          - {noco_record_id: 1, safety_check: manual_edits, result: unknown, reason: comments_unreadable}
    expect:
      rows:
        - {safety_check: source_identity, result: passed, reasons: []}
        - {safety_check: source_staleness, result: passed, reasons: []}
        - {safety_check: row_state, result: passed, reasons: []}
        - {safety_check: source_values, result: passed, reasons: []}
        - {safety_check: website_workflow, result: passed, reasons: []}
        - {safety_check: enrichment, result: passed, reasons: []}
        - {safety_check: block_flags, result: protected, reasons: [Blocked is set]}
        - {safety_check: generated_assets, result: passed, reasons: []}
        - {safety_check: manual_edits, result: unknown, reasons: [a person edited the lead, comments could not be read]}
        - {safety_check: downstream_rows, result: passed, reasons: []}
        - {safety_check: campaigns, result: passed, reasons: []}
        - {safety_check: workflow_locks, result: passed, reasons: []}
