models:
  - name: renewed_baselines
    description: >
      One row for each lead in which a scraper wrote what OpenStreetMap says, with the baseline that follows.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: payload_snapshot_id
        data_type: text
        description: "{{ doc('payload_snapshot_id') }}"
      - name: payload
        data_type: jsonb
        description: "{{ doc('payload') }}"
      - name: field_values
        data_type: jsonb
        description: "{{ doc('leads_field_values') }}"
      - name: evidence
        data_type: jsonb
        description: "{{ doc('leads_evidence') }}"

unit_tests:
  - name: what_a_scraper_rightly_wrote_enters_the_next_baseline
    description: Other fields carry their proofs over. The baseline has the value of 2 already, and 3 is a person's.
    model: renewed_baselines
    given:
      - input: ref('lead_assessments')
        rows:
          - &scraped
            noco_record_id: 1
            record: {name: Mine, phone: "9302"}
            provenance: {name: {class: manual_owned}, phone: {class: proven_source_refresh}}
            relationships: {baseline: {values: {name: Blue Door, phone: "9301"}, evidence: {proofs: {}}}}
          - {<<: *scraped, noco_record_id: 2, record: {phone: "9301"}}
          - {<<: *scraped, noco_record_id: 3, provenance: {phone: {class: manual_owned}}}
    expect:
      rows:
        - {noco_record_id: 1, field_values: {name: Blue Door, phone: "9302"}}
