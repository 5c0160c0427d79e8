models:
  - name: int_baselines_current
    description: One row for each mapped lead, with its recorded or its new baseline.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: baseline_id
        description: The id in `ledger.noco_source_baseline`. Null for a baseline that this build makes.
      - name: field_values
        description: "{{ doc('leads_field_values') }}"
      - name: evidence
        description: "{{ doc('leads_evidence') }}"

unit_tests:
  - name: a_superseded_baseline_is_not_the_current_one
    model: int_baselines_current
    given:
      - input: ref('lead_mappings')
        rows:
          - {noco_record_id: 1, mapping_id: 1, has_lead: true}
          - {noco_record_id: 2, mapping_id: null, has_lead: true}
          - {noco_record_id: 3, mapping_id: 3, has_lead: false}
      - input: source('ledger', 'noco_source_baseline')
        rows:
          - {id: 10, mapping_id: 1, source_owned_field_values: {phone: "9301"}, superseded_at: "2026-02-01"}
          - {id: 11, mapping_id: 1, source_owned_field_values: {phone: "9302"}}
      - input: ref('int_baselines_new')
        rows: [{noco_record_id: 2, field_values: {phone: "9303"}}]
    expect:
      rows:
        - {noco_record_id: 1, baseline_id: 11, field_values: {phone: "9302"}}
        - {noco_record_id: 2, baseline_id: null, field_values: {phone: "9303"}}
