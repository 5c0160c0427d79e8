models:
  - name: stg_leads
    description: >
      One row for each lead in the snapshot, trashed ones too. It is the one model that knows the lead table's columns.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: loaded_in
        description: The `load noco` that last changed the lead.
      - name: is_trashed
        description: The lead is in NocoDB's trash.
      - name: created_at
        description: When the lead was created.
      - name: created_by
        description: The NocoDB user who created it.
      - name: updated_at
        description: When it was last written.
      - name: updated_by
        description: The NocoDB user who last wrote it.
      - name: nc_row_meta
        description: NocoDB's stamps of who last sent each column.
      - name: source
        description: "{{ doc('lead_column') }}"
      - name: job_status
        description: "{{ doc('lead_column') }}"
      - name: osm_type
        description: "{{ doc('lead_column') }}"
      - name: osm_id
        description: "{{ doc('lead_column') }}"
      - name: osm_url
        description: "{{ doc('lead_column') }}"
      - name: name
        description: "{{ doc('lead_column') }}"
      - name: category
        description: "{{ doc('lead_column') }}"
      - name: subcategory
        description: "{{ doc('lead_column') }}"
      - name: website
        description: "{{ doc('lead_column') }}"
      - name: phone
        description: "{{ doc('lead_column') }}"
      - name: email
        description: "{{ doc('lead_column') }}"
      - name: business_status
        description: "{{ doc('lead_column') }}"
      - name: address
        description: "{{ doc('lead_column') }}"
      - name: city
        description: "{{ doc('lead_column') }}"
      - name: area
        description: "{{ doc('lead_column') }}"
      - name: state_region
        description: "{{ doc('lead_column') }}"
      - name: postcode
        description: "{{ doc('lead_column') }}"
      - name: lead_country
        description: "{{ doc('lead_column') }}"
      - name: country
        description: "{{ doc('lead_column') }}"
      - name: country_code
        description: "{{ doc('lead_column') }}"
      - name: country_name
        description: "{{ doc('lead_column') }}"
      - name: raw_tags_json
        description: "{{ doc('lead_column') }}"
      - name: source_bbox_json
        description: "{{ doc('lead_column') }}"
      - name: scraped_at
        description: "{{ doc('lead_column') }}"
      - name: lead_updated_at
        description: "{{ doc('lead_column') }}"
      - name: maps_link
        description: "{{ doc('lead_column') }}"
      - name: raw_json
        description: "{{ doc('lead_column') }}"
      - name: extra_json
        description: Its values in columns that hold none of our fields, also in dropped ones. Null if it has none.
      - name: empty_cells
        description: "{{ doc('empty_cells') }}"
      - name: workflow_columns
        description: The workflow columns in which it has a value.
      - name: other_source_columns
        description: The columns of other scrapers in which it has a value.
      - name: longest_value_bytes
        description: The length of its longest text.
      - name: record
        description: "{{ doc('record') }}"
