models:
  - name: lead_checks
    description: >
      One row for each of the region's leads and each of the twelve checks that a deletion must pass. It is a view for
      analysts, which `plan` leaves out. Each query asks `lead_safety` anew about the leads that it reads.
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
        description: The check's name, such as `manual_edits`.
      - name: result
        description: "`passed`, `protected`, or `unknown` where evidence is lacking."
      - name: reasons
        description: What the check found. Empty if it passed.

unit_tests:
  - name: every_lead_has_a_row_for_each_check
    description: A lead of which hardly anything is known.
    model: lead_checks
    overrides:
      macros:
        leads_with_evidence: >
          select 1 as noco_record_id, '{"id": 1, "Blocked": true}'::jsonb as record, '{}'::jsonb as relationships
    given: []
    expect:
      rows:
        - {check_number: 1, safety_check: source_identity, result: unknown}
        - {check_number: 2, safety_check: source_staleness, result: unknown}
        - {check_number: 3, safety_check: row_state, result: unknown}
        - {check_number: 4, safety_check: source_values, result: protected}
        - {check_number: 5, safety_check: website_workflow, result: passed}
        - {check_number: 6, safety_check: enrichment, result: passed}
        - {check_number: 7, safety_check: block_flags, result: protected}
        - {check_number: 8, safety_check: generated_assets, result: passed}
        - {check_number: 9, safety_check: manual_edits, result: unknown}
        - {check_number: 10, safety_check: downstream_rows, result: unknown}
        - {check_number: 11, safety_check: campaigns, result: unknown}
        - {check_number: 12, safety_check: workflow_locks, result: passed}
