models:
  - name: lead_evidence
    description: >
      One row for each of the region's leads, with the plain facts that provenance and safety weigh. For one live lead,
      `recorded_relationships` gathers the same from the ledger.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: is_mapped
        description: It has an active mapping, or is the late twin of a lead that has one.
      - name: mapping_id
        description: The recorded mapping whose baseline it goes by. Null for one that this build makes.
      - name: twin_of
        description: "{{ doc('leads_twin_of') }}"
      - name: waives_staleness
        description: "{{ doc('leads_waives_staleness') }}"
      - name: has_baseline
        description: It has a baseline.
      - name: departed_values
        description: Its source values that the baseline does not hold, by column name. Null if there are none.
      - name: baseline_values
        description: The baseline's values, only where some value has departed from them.
      - name: source
        description: "{{ doc('lead_column') }}"
      - name: is_trashed
        description: The row is in NocoDB's trash.
      - name: created_at
        description: "{{ doc('lead_column') }}"
      - name: created_by
        description: "{{ doc('lead_column') }}"
      - name: has_foreign_row_meta
        description: Its row meta holds something other than NocoDB's stamps.
      - name: workflow_columns
        description: The workflows' columns that hold a value.
      - name: other_source_columns
        description: The other scrapers' columns that hold a value.
      - name: added_columns
        description: The columns outside the contract that hold a value.
      - name: blank_fields
        description: Of the fields that a refresh may write, those that are blank.
      - name: comments
        description: How many comments it has. Null if they could not be read.
      - name: downstream_state
        description: "`read`, or why the downstream tables cannot be looked up: `not_configured` or `unreadable`."
      - name: downstream_keys
        description: The hashes of the keys by which a downstream row can name it.

unit_tests:
  - name: a_value_departs_where_the_baseline_differs_or_lacks_it
    description: Lead 3 has no mapping, and 4 belongs to another region.
    model: lead_evidence
    given:
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, belongs_elsewhere: false}
          - {noco_record_id: 2, belongs_elsewhere: false}
          - {noco_record_id: 3, belongs_elsewhere: false}
          - {noco_record_id: 4, belongs_elsewhere: true}
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, name: Blue Door}
          - {noco_record_id: 2, name: Mine, email: a@b.example, source_bbox_json: "{"}
          - {noco_record_id: 3}
          - {noco_record_id: 4}
      - {input: ref('lead_mappings'), rows: [{noco_record_id: 1}, {noco_record_id: 2}]}
      - input: ref('lead_baselines')
        rows:
          - noco_record_id: 1
            field_values: &proven
              {name: Blue Door, category: "", subcategory: "", website: "", phone: "", email: "", business_status: "",
               address: "", city: "", area: "", state_region: "", postcode: "", lead_country: "", osm_type: "",
               osm_id: "", osm_url: "", raw_tags_json: ""}
          - {noco_record_id: 2, field_values: {<<: *proven, email: null}}
      - {input: "source('raw', 'lead_snapshot')", rows: [{id: 1, comments_readable: true}]}
      - {input: "source('raw', 'lead_comment')", rows: [{noco_record_id: 2, comment_count: 3}]}
      - {input: "source('raw', 'setting')", rows: [{downstream_tables: [crm, saas_leads]}]}
      - {input: "source('raw', 'downstream_table')", rows: [{name: saas_leads, is_readable: true}]}
      - {input: ref('replaced_leads'), rows: []}
      - {input: ref('out_of_scope_objects'), rows: []}
      - {input: "source('ledger', 'noco_lead_mapping')", rows: []}
      - {input: "source('ledger', 'noco_source_baseline')", rows: []}
    expect:
      rows:
        - &whole {noco_record_id: 1, has_baseline: true, departed_values: null, comments: 0, downstream_state: unreadable}
        - <<: *whole
          noco_record_id: 2
          departed_values: {name: Mine, email: a@b.example, source_bbox_json: "{"}
          comments: 3
        - {<<: *whole, noco_record_id: 3, has_baseline: false}
