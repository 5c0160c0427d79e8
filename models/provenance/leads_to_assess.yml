models:
  - name: leads_to_assess
    description: >
      One row for each mapped or replaced lead that may be refreshed or deleted, or that someone has changed.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: is_live
        description: "{{ doc('leads_is_live') }}"
      - name: is_cleanup
        description: "{{ doc('leads_is_cleanup') }}"
      - name: is_questioned
        description: "{{ doc('leads_is_questioned') }}"
      - name: payload_snapshot_id
        description: "{{ doc('payload_snapshot_id') }}"
      - name: payload
        description: "{{ doc('payload') }}"
      - name: offered
        description: "{{ doc('leads_offered') }}"
      - name: gone_reason
        description: "{{ doc('leads_gone_reason') }}"
      - name: record
        description: "{{ doc('record') }}"
      - name: planned_evidence
        description: The lead's mapping, baseline, presence and open questions, as this build has them.

unit_tests:
  - name: a_lead_is_in_question_only_if_something_could_follow
    description: >
      The object of 1 is absent and may have a successor, 2 is offered a change, someone changed 3, and 4 is out of
      scope. Nothing happened to 5. The objects of 6 and 7 have new tenants, and 7 says so already.
    model: leads_to_assess
    given:
      - input: ref('lead_mappings')
        rows:
          - {noco_record_id: 1, osm_type: node, osm_id: 1}
          - {noco_record_id: 2, osm_type: node, osm_id: 2}
          - {noco_record_id: 3, osm_type: node, osm_id: 3}
          - {noco_record_id: 4, osm_type: node, osm_id: 4}
          - {noco_record_id: 5, osm_type: node, osm_id: 5}
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: false}
          - {osm_type: node, osm_id: 2, is_live: true}
          - {osm_type: node, osm_id: 3, is_live: true}
          - {osm_type: node, osm_id: 4, is_live: true}
          - {osm_type: node, osm_id: 5, is_live: true}
      - input: ref('answered_doubts')
        rows: [{noco_record_id: 1, kind: remap, holds_lead: true}, {noco_record_id: 2, kind: collision, holds_lead: false}]
      - input: ref('offered_values')
        rows: [{noco_record_id: 2, offered: {phone: "9302"}}]
      - input: source('ledger', 'lead_change')
        rows: [{noco_record_id: 3}]
      - input: ref('out_of_scope_objects')
        rows: [{osm_type: node, osm_id: 4}]
      - input: ref('replaced_leads')
        rows: [{noco_record_id: 6, mapping_id: 6}, {noco_record_id: 7, mapping_id: 7}]
      - input: source('ledger', 'noco_source_baseline')
        rows: [{mapping_id: 6}, {mapping_id: 7}]
      - input: ref('stg_leads')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 3}, {noco_record_id: 4}, {noco_record_id: 5}, {noco_record_id: 6, source: OSM}, {noco_record_id: 7, source: OSM, business_status: CLOSED}]
      - input: ref('source_presence')
        rows:
          - {osm_type: node, osm_id: 1}
          - {osm_type: node, osm_id: 2}
          - {osm_type: node, osm_id: 3}
          - {osm_type: node, osm_id: 4}
          - {osm_type: node, osm_id: 5}
      - input: ref('lead_baselines')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 3}, {noco_record_id: 4}, {noco_record_id: 5}]
    expect:
      rows:
        - {noco_record_id: 1, is_questioned: true, is_cleanup: false, offered: {}}
        - {noco_record_id: 2, is_questioned: false, is_cleanup: false, offered: {phone: "9302"}}
        - {noco_record_id: 3, is_questioned: false, is_cleanup: false, offered: {}}
        - {noco_record_id: 4, is_questioned: false, is_cleanup: true, offered: {}}
        - {noco_record_id: 6, is_questioned: false, is_cleanup: false, offered: {business_status: CLOSED}}
