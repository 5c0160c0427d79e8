models:
  - name: lead_assessments
    description: >
      One row for each mapped or replaced lead that is offered a change or may be deleted, with the owner of each field
      and, where deletion is in question, the verdict of the twelve checks.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: is_live
        data_type: boolean
        description: "{{ doc('leads_is_live') }}"
      - name: waives_staleness
        data_type: boolean
        description: "{{ doc('leads_waives_staleness') }}"
      - name: twin_of
        data_type: bigint
        description: "{{ doc('leads_twin_of') }}"
      - name: payload_snapshot_id
        data_type: text
        description: "{{ doc('payload_snapshot_id') }}"
      - name: payload
        data_type: jsonb
        description: "{{ doc('payload') }}"
      - name: offered
        data_type: jsonb
        description: "{{ doc('leads_offered') }}"
      - name: origins
        data_type: jsonb
        description: "{{ doc('offered_origins') }}"
      - name: closure
        data_type: text
        description: "{{ doc('leads_closure') }}"
      - name: gone_reason
        data_type: text
        description: "{{ doc('leads_gone_reason') }}"
      - name: presence
        data_type: jsonb
        description: The object's presence, with its dates and holds.
      - name: record
        data_type: jsonb
        description: "{{ doc('record') }}"
      - name: empty_cells
        data_type: jsonb
        description: "{{ doc('empty_cells') }}"
      - name: is_questioned
        data_type: boolean
        description: "{{ doc('leads_is_questioned') }}"
      - name: provenance
        data_type: jsonb
        description: >
          For each field that the source may write, its `class`, the `reason` as a code, and the `evidence` in words.
      - name: safety
        data_type: jsonb
        description: The `decision`, its `reasons` and the twelve `checks`. Null unless deletion is in question.
      - name: decision
        data_type: text
        description: "`safe_to_delete`, `protected` or `unknown`."
      - name: failed_checks
        data_type: text
        description: The labels of the checks that did not pass, in their order. Null if there are none.
      - name: withheld
        data_type: jsonb
        description: >
          The offered values that may not be written, as rows for `reports.withheld_values`. Null if there are none.

unit_tests:
  - name: a_lead_is_assessed_only_if_something_could_follow
    description: >
      The objects of 1 and 2 are absent, 3 is offered changes, and 4 is out of scope. Nothing happened to 5. The objects
      of 6 and 7 have new tenants, and 7 says so already. A check that is `unknown` outranks one that protects.
    model: lead_assessments
    given:
      - input: ref('lead_evidence')
        format: sql
        rows: &leads |
          select
              n as noco_record_id, 'node' as osm_type, n as osm_id, n < 6 as is_mapped, n = 4 as waives_staleness,
              null::bigint as twin_of
          from generate_series(1, 7) as n
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: false}
          - {osm_type: node, osm_id: 2, is_live: false}
          - {osm_type: node, osm_id: 3, is_live: true}
          - {osm_type: node, osm_id: 4, is_live: true}
          - {osm_type: node, osm_id: 5, is_live: true}
      - input: ref('source_presence')
        rows:
          - {osm_type: node, osm_id: 1}
          - {osm_type: node, osm_id: 2}
          - {osm_type: node, osm_id: 3}
          - {osm_type: node, osm_id: 4}
          - {osm_type: node, osm_id: 5}
      - input: ref('stg_leads')
        format: sql
        rows: |
          select
              n as noco_record_id, 'OSM' as source, case n when 7 then 'CLOSED' end as business_status,
              '{"phone": "1"}'::jsonb as record, null::jsonb as empty_cells
          from generate_series(1, 7) as n
      - {input: ref('offered_values'), rows: [{noco_record_id: 3, offered: {phone: "2", city: Nice}}]}
      - {input: ref('answered_doubts'), rows: [{noco_record_id: 1, kind: remap, holds_lead: true}]}
      - {input: ref('lead_fates'), rows: []}
      - {input: ref('replaced_leads'), rows: [{noco_record_id: 6, mapping_id: 6}, {noco_record_id: 7, mapping_id: 7}]}
      - {input: "source('ledger', 'noco_source_baseline')", rows: [{mapping_id: 6}, {mapping_id: 7}]}
      - input: ref('lead_fields')
        rows:
          - {noco_record_id: 3, field: phone, provenance_class: manual_owned, reason: person_wrote, evidence: Ann's}
          - {noco_record_id: 3, field: city, provenance_class: unchanged_source_owned}
          - {noco_record_id: 6, field: business_status, provenance_class: unchanged_source_owned}
      - input: ref('lead_checks')
        rows:
          - {noco_record_id: 1, check_number: 1, safety_check: row_state, result: unknown}
          - {noco_record_id: 1, check_number: 2, safety_check: enrichment, result: protected}
          - {noco_record_id: 2, result: passed}
          - {noco_record_id: 4, safety_check: enrichment, result: protected}
    expect:
      rows:
        - &plain {noco_record_id: 6, is_questioned: false, decision: null, failed_checks: null, withheld: null}
        - {<<: *plain, noco_record_id: 1, is_questioned: true, decision: unknown, failed_checks: "the state of its row, enrichment"}
        - {<<: *plain, noco_record_id: 2, decision: safe_to_delete}
        - <<: *plain
          noco_record_id: 3
          withheld: [{field: phone, lead_value: "1", osm_value: "2", reason: person_wrote, explanation: Ann's}]
        - {<<: *plain, noco_record_id: 4, decision: protected, failed_checks: enrichment}
