models:
  - name: renewed_baselines
    description: >
      One row for each lead whose baseline lacks what a scraper rightly wrote, or holds what a person or a workflow
      wrote, with the baseline that follows.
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
    description: Other fields carry over. The phone of 2 is claimed, and the baseline of 3 took over a person's.
    model: renewed_baselines
    given:
      - input: ref('lead_evidence')
        rows:
          - {noco_record_id: 1, departed_values: {phone: "9302"}}
          - {noco_record_id: 2, departed_values: {phone: "9302"}}
          - {noco_record_id: 3}
      - {input: ref('field_claims'), rows: [{noco_record_id: 2, field: phone}]}
      - {input: ref('lead_writes'), rows: [{noco_record_id: 3, field: phone, write_class: person, new_value: "9301"}]}
      - input: ref('lead_baselines')
        rows:
          - &proven
            noco_record_id: 1
            field_values: {name: Blue Door, phone: "9301"}
            evidence: {proofs: {phone: scraper_refresh}}
          - {<<: *proven, noco_record_id: 2}
          - {<<: *proven, noco_record_id: 3}
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, 1 as osm_id from generate_series(1, 3) as n
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: 1}]}
    expect:
      rows:
        - {noco_record_id: 1, field_values: {name: Blue Door, phone: "9302"}}
        - {noco_record_id: 3, field_values: {name: Blue Door}}
