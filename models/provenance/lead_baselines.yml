models:
  - name: lead_baselines
    description: >
      One row for each mapped lead, with its baseline: the values in it that are proven to come from OpenStreetMap. A
      lead that has none in the ledger gets one here.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: baseline_id
        data_type: bigint
        description: The id in `ledger.noco_source_baseline`. Null for a baseline that this build makes.
      - name: field_values
        data_type: jsonb
        description: "{{ doc('leads_field_values') }}"
      - name: evidence
        data_type: jsonb
        description: "{{ doc('leads_evidence') }}"
      - name: previous_baseline_id
        data_type: bigint
        description: The baseline whose proofs a remapped or reattached lead keeps. Otherwise null.
      - name: payload_snapshot_id
        data_type: text
        description: For a new baseline, the extract in which the payload was last seen.
      - name: payload
        data_type: jsonb
        description: For a new baseline, the object's tags, position and version.

unit_tests:
  - name: a_baseline_is_never_copied_from_the_row
    description: >
      The row's own tags prove 1 in the old scraper's formatting. They prove neither the phone of 2 nor the blank that
      someone left in 3. Another scraper wrote 4, and 5 has a baseline already, which superseded another.
    model: lead_baselines
    given:
      - input: ref('stg_leads')
        rows:
          - &row
            noco_record_id: 1
            source: OSM
            name: Blue Door
            website: http://www.bluedoor.mc/
            phone: "+3779301"
            raw_tags_json: &tags '{"name": "Blue Door", "website": "BlueDoor.mc", "phone": "+377 93-01"}'
          - {<<: *row, noco_record_id: 2, phone: "112"}
          - {<<: *row, noco_record_id: 3, phone: ""}
          - {<<: *row, noco_record_id: 4, source: gmaps}
          - {<<: *row, noco_record_id: 5}
      - input: ref('lead_mappings')
        format: sql
        rows: &five_leads |
          select
              n as noco_record_id, n as mapping_id, 'node' as osm_type, -n as osm_id, 'exact' as adoption_outcome,
              true as has_lead, n <> 4 as is_osm_source
          from generate_series(1, 5) as n
      - {input: ref('region_leads'), format: sql, rows: *five_leads}
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: -1}
          - {osm_type: node, osm_id: -2}
          - {osm_type: node, osm_id: -3}
          - {osm_type: node, osm_id: -4}
          - {osm_type: node, osm_id: -5}
      - input: source('ledger', 'noco_source_baseline')
        rows:
          - {id: 50, mapping_id: 5, source_owned_field_values: {phone: "9301"}, superseded_at: "2026-02-01"}
          - {id: 51, mapping_id: 5, source_owned_field_values: {phone: "9302"}}
      - {input: ref('stg_mappings'), rows: []}
    expect:
      rows:
        - noco_record_id: 1
          field_values:
            <<: &without_phone
              {name: Blue Door, website: "http://www.bluedoor.mc/", raw_tags_json: *tags, category: "", subcategory: "",
               email: "", business_status: "", address: "", city: "", area: "", state_region: "", postcode: "",
               lead_country: "", osm_type: "", osm_id: "", osm_url: ""}
            phone: "+3779301"
        - {noco_record_id: 2, field_values: *without_phone}
        - {noco_record_id: 3, field_values: *without_phone}
        - {noco_record_id: 4, field_values: {}}
        - {noco_record_id: 5, field_values: {phone: "9302"}}

  - name: a_remapped_lead_keeps_its_proofs
    description: Lead 2 was detached from another object, so it starts anew.
    model: lead_baselines
    given:
      - input: ref('stg_leads')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}]
      - {input: ref('lead_mappings'), format: sql, rows: *five_leads}
      - {input: ref('region_leads'), format: sql, rows: *five_leads}
      - input: ref('object_payloads')
        rows: [{osm_type: node, osm_id: -1}, {osm_type: node, osm_id: -2}]
      - input: ref('stg_mappings')
        rows:
          - {mapping_id: 11, noco_record_id: 1, osm_type: way, osm_id: 1, ended_reason: remapped}
          - {mapping_id: 12, noco_record_id: 2, osm_type: way, osm_id: 2, ended_reason: detached}
      - input: source('ledger', 'noco_source_baseline')
        rows:
          - {id: 21, mapping_id: 11, source_owned_field_values: {phone: "9301"}}
          - {id: 22, mapping_id: 12, source_owned_field_values: {phone: "9302"}}
    expect:
      rows:
        - {noco_record_id: 1, previous_baseline_id: 21, field_values: {phone: "9301"}}
        - {noco_record_id: 2, previous_baseline_id: null, field_values: {}}

  - name: what_nobody_wrote_needs_no_proof
    description: The phone has no column. The website holds its default, and the city something else.
    model: lead_baselines
    overrides: {macros: {unwritten_values: "'{\"phone\": [\"\"], \"website\": [\"n/a\"], \"city\": [\"?\"]}'::jsonb"}}
    given:
      - {input: ref('stg_leads'), rows: [{noco_record_id: 1, website: n/a, city: Nice}]}
      - {input: ref('lead_mappings'), format: sql, rows: *five_leads}
      - {input: ref('region_leads'), format: sql, rows: *five_leads}
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: -1}]}
      - {input: ref('stg_mappings'), rows: []}
      - {input: "source('ledger', 'noco_source_baseline')", rows: []}
    expect:
      rows: [{noco_record_id: 1, field_values: {phone: "", website: n/a}}]
