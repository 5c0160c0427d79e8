models:
  - name: drafted_creates
    description: One row for each wanted business without a lead, with the 32 fields and what holds it.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: kind
        description: "{{ doc('action_kind') }}"
      - name: noco_record_id
        description: "{{ doc('action_noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: values_before
        description: "{{ doc('action_values_before') }}"
      - name: values_after
        description: "{{ doc('action_values_after') }}"
      - name: reasons
        description: "{{ doc('action_reasons') }}"
      - name: evidence_json
        description: "{{ doc('action_evidence_json') }}"
      - name: fingerprint
        description: "{{ doc('action_fingerprint') }}"
      - name: holds
        description: "{{ doc('action_holds') }}"

unit_tests:
  - name: a_wanted_business_without_a_lead_is_created
    description: Object 2 has a lead, and 3 is no live business.
    model: drafted_creates
    overrides: &fixed_time_and_box
      macros: {sync_time: "timestamp '2026-04-01 12:00'", region_box: "'{}'::jsonb"}
    given:
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live_business: true, lat: 43.7, country: MC, name: Blue Door,
             tags: {amenity: cafe}}
          - {osm_type: node, osm_id: 2, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 3, is_live_business: false}
      - input: ref('lead_mappings')
        rows: [{noco_record_id: 2, osm_type: node, osm_id: 2, has_lead: true}]
      - &wanted
        input: ref('wanted_objects')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, 'luxeillum' as profile_id, 'amenity' as tag_key, 'cafes' as query_name,
              'Cafés' as query_display_name, 'luxeillum_cafes' as selector_id, 'hospitality' as industry_slug
          from generate_series(1, 7) as n
      - &countries
        input: ref('countries')
        rows: [{iso2: MC, english_name: Monaco}]
      - {input: ref('candidates'), rows: []}
      - {input: ref('business_pairs'), rows: []}
      - &nothing_barred {input: ref('barred_pairs'), rows: []}
      - &no_leads {input: ref('region_leads'), rows: []}
      - &no_rows {input: ref('stg_leads'), rows: []}
      - &no_mappings {input: ref('stg_mappings'), rows: []}
    expect:
      rows:
        - kind: create
          holds: []
          reasons: [a new business of the profile luxeillum]
          values_after: &blue_door
            {name: Blue Door, category: cafe, source: OSM, osm_type: node, osm_id: "1",
             osm_url: "https://www.openstreetmap.org/node/1", country: Monaco, country_code: mc, country_name: Monaco,
             query_name: cafes, query_display_name: Cafés, selector_id: luxeillum_cafes, industry_slug: hospitality,
             subcategory: "", website: "", phone: "", email: "", business_status: "", address: "", city: "", area: "",
             state_region: "", postcode: "", lead_country: "",
             all_subcategories: "", raw_tags_json: '{"amenity": "cafe"}', source_bbox_json: "{}", job_id: null,
             job_status: completed, scraped_at: &now "2026-04-01T12:00:00", lead_created_at: *now, lead_updated_at: *now}

  - name: a_create_is_held_by_a_tombstone_a_possible_lead_or_a_twin
    description: >
      5 and 6 are one business, and 6 says more. The candidate of 7 is too unlikely to hold it, and its twin 8 says more
      but lies outside the area.
    model: drafted_creates
    overrides: *fixed_time_and_box
    given:
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 2, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 3, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 4, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 5, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 6, is_live_business: true, lat: 43.7, site_keys: [bluedoor.mc]}
          - {osm_type: node, osm_id: 7, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 8, is_live_business: true, lat: 43.7, site_keys: [red.mc], is_outside_area: true}
      - input: ref('candidates')
        rows:
          - {osm_type: node, osm_id: 1, kind: tombstone, holds_create: true}
          - {osm_type: node, osm_id: 2, kind: remap, holds_create: true}
          - {osm_type: node, osm_id: 7, kind: match, holds_create: false}
      - input: ref('lead_mappings')
        rows: [{noco_record_id: 3, osm_type: node, osm_id: 3, has_lead: false}]
      - input: ref('business_pairs')
        rows:
          - {osm_type: node, osm_id: 4, standing: contested}
          - {osm_type: node, osm_id: 5, standing: wanted, known_osm_type: node, known_osm_id: 6}
          - {osm_type: node, osm_id: 6, standing: wanted, known_osm_type: node, known_osm_id: 5}
          - {osm_type: node, osm_id: 7, standing: wanted, known_osm_type: node, known_osm_id: 8}
      - *wanted
      - *countries
      - *nothing_barred
      - *no_leads
      - *no_rows
      - *no_mappings
    expect:
      rows:
        - {osm_id: 1, holds: [a question waits (back on the map)]}
        - {osm_id: 2, holds: [a question waits (possible move)]}
        - {osm_id: 3, holds: [its lead has been deleted]}
        - {osm_id: 4, holds: [a row of this business waits for a person]}
        - {osm_id: 5, holds: [mapped twice]}
        - {osm_id: 6, holds: []}
        - {osm_id: 7, holds: []}

  - name: an_object_without_a_position_is_not_created
    description: 1 and 2 are one business. 2 says more, but has no position.
    model: drafted_creates
    overrides: *fixed_time_and_box
    given:
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live_business: true, lat: 43.7}
          - {osm_type: node, osm_id: 2, is_live_business: true, site_keys: [bluedoor.mc]}
      - input: ref('business_pairs')
        rows:
          - {osm_type: node, osm_id: 1, standing: wanted, known_osm_type: node, known_osm_id: 2}
          - {osm_type: node, osm_id: 2, standing: wanted, known_osm_type: node, known_osm_id: 1}
      - {input: ref('candidates'), rows: []}
      - {input: ref('lead_mappings'), rows: []}
      - *wanted
      - *countries
      - *nothing_barred
      - *no_leads
      - *no_rows
      - *no_mappings
    expect:
      rows:
        - {osm_id: 1, holds: []}
        - {osm_id: 2, holds: [no position]}

  - name: a_new_lead_is_placed_and_spells_its_country_as_the_table
    description: The old scraper's row 1 sets the habit. Rows 2 and 3 are our own, 4 names a town, and 5 is Google's.
    model: drafted_creates
    overrides: *fixed_time_and_box
    given:
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live_business: true, lat: 43.7, country: MC, name: Blue Door,
             tags: {amenity: cafe}, placed_values: {city: {value: Monaco, origin: "its boundary, relation/1"}}}
      - input: ref('region_leads')
        format: sql
        rows: select n as noco_record_id, 'MC' as country, n < 5 as is_osm_source from generate_series(1, 5) as n
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, country: monaco, country_name: Mónaco, country_code: ""}
          - {noco_record_id: 2, country: MC, country_name: Monaco, country_code: mc}
          - {noco_record_id: 3, country: MC, country_name: Monaco, country_code: mc}
          - {noco_record_id: 4, country: "Fontvieille, Monaco"}
          - {noco_record_id: 5, country: MCO, country_code: MC}
      - input: ref('stg_mappings')
        rows: [{noco_record_id: 2, adoption_rule: created}, {noco_record_id: 3, adoption_rule: created}]
      - {input: ref('candidates'), rows: []}
      - {input: ref('business_pairs'), rows: []}
      - {input: ref('lead_mappings'), rows: []}
      - *wanted
      - *countries
      - *nothing_barred
    expect:
      rows:
        - reasons: [a new business of the profile luxeillum, city from its boundary]
          values_after: {<<: *blue_door, city: Monaco, country: monaco, country_name: Mónaco, country_code: MC}

  - name: a_create_leaves_out_what_the_table_has_no_column_for
    model: drafted_creates
    overrides:
      macros:
        unwritable_fields: >
          '{address,all_subcategories,area,business_status,category,city,country,country_code,country_name,email,
          industry_slug,job_id,job_status,lead_country,lead_created_at,lead_updated_at,osm_id,osm_type,phone,postcode,
          query_display_name,query_name,raw_tags_json,scraped_at,selector_id,source,source_bbox_json,state_region,
          subcategory,website}'::text[]
        sync_time: "timestamp '2026-04-01 12:00'"
        region_box: "'{}'::jsonb"
    given:
      - input: ref('object_payloads')
        rows: [{osm_type: node, osm_id: 1, is_live_business: true, lat: 43.7, name: Blue Door, phone: "9301"}]
      - {input: ref('lead_mappings'), rows: []}
      - *wanted
      - *countries
      - {input: ref('candidates'), rows: []}
      - {input: ref('business_pairs'), rows: []}
      - *nothing_barred
      - *no_leads
      - *no_rows
      - *no_mappings
    expect:
      rows: [{values_after: {name: Blue Door, osm_url: "https://www.openstreetmap.org/node/1"}}]
