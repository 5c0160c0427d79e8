models:
  - name: offered_values
    description: One row for each mapped OSM lead whose object has something new, or whose business has ended.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: gone_reason
        description: "{{ doc('leads_gone_reason') }}"
      - name: offered
        description: "{{ doc('leads_offered') }}"

unit_tests:
  - name: a_refresh_never_writes_a_blank_or_a_poorer_value
    description: >
      Only the phone of 1 is news. The others lose their phone, its country code or the house number, get a shared
      host, a script or junk, or differ in formatting alone. Another scraper wrote 9.
    model: offered_values
    given:
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, source: OSM, phone: "+377 93 00 00 01"}
          - {noco_record_id: 2, source: OSM, phone: "+377 93 00 00 01"}
          - {noco_record_id: 3, source: OSM, phone: "+377 93 00 00 01"}
          - {noco_record_id: 4, source: OSM, address: 4 Rue Basse}
          - {noco_record_id: 5, source: OSM, website: "https://own.example"}
          - {noco_record_id: 6, source: OSM, website: "https://own.example"}
          - {noco_record_id: 7, source: OSM}
          - {noco_record_id: 8, source: OSM, website: "http://www.shop.example/", phone: "+37793000009"}
          - {noco_record_id: 9, source: gmaps, phone: "+377 93 00 00 01"}
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: true, tags: {phone: "+377 93 00 00 02"}}
          - {osm_type: node, osm_id: 2, is_live: true, tags: {wheelchair: "yes"}}
          - {osm_type: node, osm_id: 3, is_live: true, tags: {phone: 93 00 00 01}}
          - {osm_type: node, osm_id: 4, is_live: true, tags: {"addr:street": Rue Basse}}
          - {osm_type: node, osm_id: 5, is_live: true, tags: {website: "https://facebook.com/own"}}
          - {osm_type: node, osm_id: 6, is_live: true, tags: {website: "javascript:alert(1)"}}
          - {osm_type: node, osm_id: 7, is_live: true, tags: {email: "no", phone: none}}
          - {osm_type: node, osm_id: 8, is_live: true, tags: {website: Shop.example, phone: "+377 93-00-00-09"}}
          - {osm_type: node, osm_id: 9, is_live: true, tags: {phone: "+377 93 00 00 02"}}
      - &mapped_by_name
        input: ref('lead_mappings')
        format: sql
        rows: |
          select n as noco_record_id, 'node' as osm_type, n as osm_id, 'high_confidence' as adoption_outcome
          from generate_series(1, 9) as n
      - &present
        input: ref('source_presence')
        format: sql
        rows: select 'node' as osm_type, n as osm_id, 'present' as source_presence_state from generate_series(1, 9) as n
      - &baselines
        input: ref('lead_baselines')
        format: sql
        rows: |
          select n as noco_record_id, '{}'::jsonb as field_values, '{}'::jsonb as evidence
          from generate_series(1, 9) as n
      - input: ref('object_fates')
        format: sql
        rows: |
          select n as noco_record_id, 'business' as object_state, false as is_stripped_for_long
          from generate_series(1, 9) as n
    expect:
      rows:
        - {noco_record_id: 1, offered: {phone: "+377 93 00 00 02"}}

  - name: gone_is_told_once_and_not_before_the_wait_is_over
    description: What is left of an object describes the premises, so its new phone is not offered.
    model: offered_values
    given:
      - input: ref('object_fates')
        rows:
          - {noco_record_id: 1, object_state: absent}
          - {noco_record_id: 2, object_state: stripped, is_stripped_for_long: true}
          - {noco_record_id: 3, object_state: closed}
          - {noco_record_id: 4, object_state: absent}
          - {noco_record_id: 5, object_state: stripped}
          - {noco_record_id: 6, object_state: closed}
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, source: OSM}
          - {noco_record_id: 2, source: OSM}
          - {noco_record_id: 3, source: OSM}
          - {noco_record_id: 4, source: OSM}
          - {noco_record_id: 5, source: OSM}
          - {noco_record_id: 6, source: OSM, business_status: CLOSED}
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: false, tags: &new_phone {phone: "+377 93 00 00 02"}}
          - {osm_type: node, osm_id: 2, is_live: true, tags: *new_phone}
          - {osm_type: node, osm_id: 3, is_live: true, tags: *new_phone}
          - {osm_type: node, osm_id: 4, is_live: false, tags: *new_phone}
          - {osm_type: node, osm_id: 5, is_live: true, tags: *new_phone}
          - {osm_type: node, osm_id: 6, is_live: true, tags: *new_phone}
      - input: ref('source_presence')
        format: sql
        rows: |
          select 'node' as osm_type, n as osm_id, case n when 1 then 'stale_confirmed' end as source_presence_state
          from generate_series(1, 6) as n
      - *mapped_by_name
      - *baselines
    expect:
      rows:
        - {noco_record_id: 1, offered: {business_status: CLOSED}}
        - {noco_record_id: 2, offered: {business_status: CLOSED}}
        - {noco_record_id: 3, offered: {business_status: CLOSED}}

  - name: a_status_is_cleared_on_return_and_blank_ids_are_filled
    model: offered_values
    given:
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, source: OSM, business_status: CLOSED}
          - {noco_record_id: 2, source: OSM, osm_url: "https://www.openstreetmap.org/node/2"}
      - input: ref('lead_mappings')
        rows:
          - {noco_record_id: 1, osm_type: node, osm_id: 1, adoption_outcome: high_confidence}
          - {noco_record_id: 2, osm_type: node, osm_id: 2, adoption_outcome: exact}
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: true, tags: {}}
          - {osm_type: node, osm_id: 2, is_live: true, tags: {}}
      - input: ref('object_fates')
        rows: [{noco_record_id: 1, object_state: business}, {noco_record_id: 2, object_state: business}]
      - input: ref('lead_baselines')
        rows: [{noco_record_id: 1, evidence: {proofs: {business_status: refresh}}}, {noco_record_id: 2}]
      - *present
    expect:
      rows:
        - {noco_record_id: 1, offered: {business_status: ""}}
        - {noco_record_id: 2, offered: {osm_type: node, osm_id: "2"}}
