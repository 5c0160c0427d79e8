models:
  - name: object_fates
    description: One row for each mapped OSM lead, with what has become of its object.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: object_state
        description: >
          `business`; `closed` by its tags; `stripped` of its business tags; `unnamed` if it has lost its name;
          `unknown_kind` if it never had tags that a business key or a profile knows; or `absent`.
      - name: is_stripped_for_long
        description: >
          The object has been without its business tags for as many extracts and days as make an absent one stale.

unit_tests:
  - name: each_fate_of_an_object_has_its_state
    description: >
      5 was always nameless, and 6 has lost its name. No extract showed 8 or 9 as a business, but the category of 8
      is no tag any more.
    model: object_fates
    overrides: &here {macros: {this_region: "'here'"}}
    given:
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: true, is_business: true}
          - {osm_type: node, osm_id: 2, is_live: false}
          - {osm_type: node, osm_id: 3, is_live: false}
          - {osm_type: node, osm_id: 4, is_live: true, is_closed: true}
          - {osm_type: node, osm_id: 5, is_live: true, tags: {amenity: cafe}}
          - {osm_type: node, osm_id: 6, is_live: true, tags: {amenity: cafe}}
          - {osm_type: node, osm_id: 7, is_live: true, tags: {building: "yes"}, business_tags: {amenity: cafe}}
          - {osm_type: node, osm_id: 8, is_live: true, tags: {building: "yes"}}
          - {osm_type: node, osm_id: 9, is_live: true, tags: {sport: climbing}}
      - input: ref('lead_baselines')
        rows:
          - {noco_record_id: 1}
          - {noco_record_id: 2}
          - {noco_record_id: 3}
          - {noco_record_id: 4}
          - {noco_record_id: 5}
          - {noco_record_id: 6, evidence: {business_name: Blue Door}}
          - {noco_record_id: 7}
          - {noco_record_id: 8, field_values: {category: cafe}}
          - {noco_record_id: 9, field_values: {category: climbing}}
      - &mappings
        input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 9) as n
      - &leads
        input: ref('region_leads')
        format: sql
        rows: select n as noco_record_id, true as is_osm_source from generate_series(1, 9) as n
      - &settings
        input: source('raw', 'setting')
        rows: [{min_missing_snapshots: 2, min_missing_days: 60}]
      - {input: ref('stg_osm_snapshots'), rows: []}
      - &no_spans {input: "source('raw', 'osm_object')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, object_state: business}
        - {noco_record_id: 2, object_state: absent}
        - {noco_record_id: 3, object_state: absent}
        - {noco_record_id: 4, object_state: closed}
        - {noco_record_id: 5, object_state: business}
        - {noco_record_id: 6, object_state: unnamed}
        - {noco_record_id: 7, object_state: stripped}
        - {noco_record_id: 8, object_state: stripped}
        - {noco_record_id: 9, object_state: unknown_kind}

  - name: lost_tags_need_the_count_and_the_wait_of_an_absence
    description: The newest extract is 60 days after 1 was last a business, and 59 after 2. Only one extract showed 3.
    model: object_fates
    overrides: *here
    given:
      - input: ref('object_payloads')
        rows:
          - &stripped
            {osm_type: node, osm_id: 1, is_live: true, tags: {}, business_tags: {amenity: cafe},
             first_seen_at: "2025-01-01", business_seen_at: "2026-01-01"}
          - {<<: *stripped, osm_id: 2, business_seen_at: "2026-01-02"}
          - {<<: *stripped, osm_id: 3, first_seen_at: "2026-03-02"}
      - input: ref('stg_osm_snapshots')
        rows:
          - {region_id: here, data_time: "2026-02-01", is_misdated: false}
          - {region_id: here, data_time: "2026-03-02", is_misdated: false}
          - {region_id: here, data_time: "2026-09-01", is_misdated: true}
          - {region_id: there, data_time: "2026-09-01", is_misdated: false}
      - input: ref('lead_baselines')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 3}]
      - *mappings
      - *leads
      - *settings
      - *no_spans
    expect:
      rows:
        - {noco_record_id: 1, is_stripped_for_long: true}
        - {noco_record_id: 2, is_stripped_for_long: false}
        - {noco_record_id: 3, is_stripped_for_long: false}
