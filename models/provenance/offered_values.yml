models:
  - name: offered_values
    description: One row for each mapped OSM lead whose object has something new, or whose status is wrong.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: offered
        description: "{{ doc('leads_offered') }}"
      - name: origins
        description: "{{ doc('offered_origins') }}"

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
          - {osm_type: node, osm_id: 3, is_live: true, country: MC, tags: {phone: 93 00 00 01}}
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
      - &baselines
        input: ref('lead_baselines')
        format: sql
        rows: |
          select n as noco_record_id, '{}'::jsonb as field_values, '{}'::jsonb as evidence
          from generate_series(1, 9) as n
      - &no_history {input: "source('ledger', 'noco_source_baseline')", rows: []}
      - &all_open
        input: ref('lead_fates')
        format: sql
        rows: |
          select generate_series(1, 9) as noco_record_id, null as closure, true as is_open, true as is_refreshed
    expect:
      rows:
        - {noco_record_id: 1, offered: {phone: "+377 93 00 00 02"}}

  - name: the_status_follows_the_business_and_a_garden_is_no_category
    description: >
      1 and 2 have ended, and 3 may have. What is left of their objects describes the premises, so the new phone is not
      offered. 4 is back. A person said that 5 trades.
    model: offered_values
    given:
      - input: ref('lead_fates')
        rows:
          - &ended {noco_record_id: 1, closure: name, is_open: false, is_refreshed: false}
          - {<<: *ended, noco_record_id: 2}
          - {<<: *ended, noco_record_id: 3, closure: null}
          - &open {noco_record_id: 4, is_open: true, is_refreshed: true}
          - {<<: *open, noco_record_id: 5}
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, source: OSM}
          - {noco_record_id: 2, source: OSM, business_status: CLOSED}
          - {noco_record_id: 3, source: OSM, business_status: CLOSED}
          - {noco_record_id: 4, source: OSM, business_status: CLOSED}
          - {noco_record_id: 5, source: OSM, category: cafe}
      - input: ref('object_payloads')
        rows:
          - &object {osm_type: node, osm_id: 1, is_live: true, tags: {phone: &phone "+377 93 00 00 02", leisure: garden}}
          - {<<: *object, osm_id: 2}
          - {<<: *object, osm_id: 3}
          - {<<: *object, osm_id: 4}
          - {<<: *object, osm_id: 5}
      - *mapped_by_name
      - *baselines
      - *no_history
    expect:
      rows:
        - {noco_record_id: 1, offered: {business_status: CLOSED}}
        - {noco_record_id: 4, offered: {business_status: "", phone: *phone}}
        - {noco_record_id: 5, offered: {phone: *phone}}

  - name: blank_ids_are_filled
    model: offered_values
    given:
      - input: ref('stg_leads')
        rows: [{noco_record_id: 4, source: OSM, osm_url: "https://www.openstreetmap.org/node/2"}]
      - {input: ref('lead_mappings'), rows: [{noco_record_id: 4, osm_type: node, osm_id: 2, adoption_outcome: exact}]}
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: 2, is_live: true, tags: {}}]}
      - {input: ref('lead_fates'), rows: [*open]}
      - *no_history
      - *baselines
    expect:
      rows:
        - {noco_record_id: 4, offered: {osm_type: node, osm_id: "2"}}

  - name: junk_never_replaces_a_value_and_a_value_replaces_junk
    description: >
      1 to 3 are offered an impossible number, one in no range, and opening hours. 4 keeps its national form. 5 and 6
      held no value. 7 has a domain beside its Facebook page. 8 is a hotel that gains a bar, and 9 a shop with toilets.
    model: offered_values
    given:
      - input: ref('stg_leads')
        rows:
          - &reached {noco_record_id: 1, source: OSM, phone: "+33 6 34 58 34 91"}
          - {<<: *reached, noco_record_id: 2}
          - {<<: *reached, noco_record_id: 3}
          - {<<: *reached, noco_record_id: 4, phone: 06.34.58.34.91}
          - {<<: *reached, noco_record_id: 5, phone: "no"}
          - {noco_record_id: 6, source: OSM, website: "http://https//own.example", email: "mailto:a@own.example"}
          - {noco_record_id: 7, source: OSM, website: &page "https://facebook.com/own"}
          - {noco_record_id: 8, source: OSM, category: hotel}
          - {noco_record_id: 9, source: OSM, category: toilets}
      - input: ref('object_payloads')
        rows:
          - &french {osm_type: node, osm_id: 1, country: FR, tags: {phone: "+337 6 34 58 34 91"}}
          - {<<: *french, osm_id: 2, tags: {phone: "+33 7 12 58 34 91"}}
          - {<<: *french, osm_id: 3, tags: {phone: "Mo-Fr 09:00-18:00"}}
          - {<<: *french, osm_id: 4, tags: {phone: "+33 6 34 58 34 91"}}
          - {<<: *french, osm_id: 5, tags: {phone: "no", mobile: "0634583491"}}
          - {<<: *french, osm_id: 6, tags: {website: "http://https://own.example", email: "mailto:a@own.example"}}
          - {<<: *french, osm_id: 7, tags: {website: *page, url: own.example}}
          - {<<: *french, osm_id: 8, tags: {tourism: hotel, amenity: bar}}
          - {<<: *french, osm_id: 9, tags: {amenity: toilets, shop: florist}}
      - *mapped_by_name
      - *baselines
      - *all_open
      - *no_history
    expect:
      rows:
        - {noco_record_id: 5, offered: {phone: "+33 6 34 58 34 91"}}
        - {noco_record_id: 6, offered: {website: &own "https://own.example", email: a@own.example}}
        - {noco_record_id: 7, offered: {website: *own}}
        - {noco_record_id: 9, offered: {category: florist}}

  - name: a_revert_arrives_although_it_says_less
    description: 1 to 3 held OSM's value before a refresh. 4 never did, and 5 held a number that is in no range.
    model: offered_values
    given:
      - input: ref('stg_leads')
        rows:
          - &spammed {noco_record_id: 1, source: OSM, website: "https://casino.example"}
          - {noco_record_id: 2, source: OSM, address: 4 Rue Basse of fools}
          - {noco_record_id: 3, source: OSM, phone: "+33 6 34 58 34 91;+33 6 34 58 34 92"}
          - {<<: *spammed, noco_record_id: 4}
          - {<<: *reached, noco_record_id: 5}
      - input: source('ledger', 'noco_source_baseline')
        rows:
          - &before {noco_record_id: 1, superseded_at: 2026-01-01, source_owned_field_values: {website: *page}}
          - {<<: *before, noco_record_id: 2, source_owned_field_values: {address: 4 Rue Basse}}
          - {<<: *before, noco_record_id: 3, source_owned_field_values: {phone: 06 34 58 34 91}}
          - {<<: *before, noco_record_id: 4, source_owned_field_values: {website: *own}}
          - {<<: *before, noco_record_id: 5, source_owned_field_values: {phone: "+33 7 12 58 34 91"}}
      - input: ref('object_payloads')
        rows:
          - {<<: *french, tags: {website: "https://www.facebook.com/own/"}}
          - {<<: *french, osm_id: 2, tags: {"addr:street": Rue Basse, "addr:housenumber": "4"}}
          - {<<: *french, osm_id: 3, tags: {phone: 06 34 58 34 91}}
          - {<<: *french, osm_id: 4, tags: {website: *page}}
          - {<<: *french, osm_id: 5, tags: {phone: "+33 7 12 58 34 91"}}
      - *mapped_by_name
      - *baselines
      - *all_open
    expect:
      rows:
        - {noco_record_id: 1, offered: {website: "https://www.facebook.com/own/"}}
        - {noco_record_id: 2, offered: {address: 4 Rue Basse}}
        - {noco_record_id: 3, offered: {phone: "+33 6 34 58 34 91"}}

  - name: the_surroundings_fill_blanks_and_replace_nothing
    description: A country's code alone is no address, but a town is a value.
    model: offered_values
    given:
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, source: OSM, address: "4, MC"}
          - {noco_record_id: 2, source: OSM, address: "Monte-Carlo, MC", city: Monte-Carlo}
      - input: ref('object_payloads')
        rows:
          - &placed
            osm_type: node
            osm_id: 1
            tags: {}
            placed_values:
              city: {value: Monaco, origin: "its boundary, relation/1"}
              address: {value: 4 Rue Basse, origin: "its building, way/2"}
          - {<<: *placed, osm_id: 2}
      - *mapped_by_name
      - *baselines
      - *all_open
      - *no_history
    expect:
      rows:
        - noco_record_id: 1
          offered: {city: Monaco, address: 4 Rue Basse}
          origins: {city: "its boundary, relation/1", address: "its building, way/2"}

  - name: a_field_without_a_column_is_not_offered_and_an_empty_cell_is
    description: >
      The table has no place for an email. Its phone and city columns were made anew, and are still empty for lead 2.
      The city's default is the lead's city.
    model: offered_values
    overrides: {macros: {unwritable_fields: "'{email}'::text[]"}}
    given:
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, source: OSM, phone: &held "+377 93 00 00 01"}
          - {noco_record_id: 2, source: OSM, phone: *held, city: Monaco, empty_cells: {phone: null, city: Monaco}}
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: true, tags: &with_email {phone: *held, email: hi@bluedoor.mc}}
          - {osm_type: node, osm_id: 2, is_live: true, tags: *with_email}
      - *mapped_by_name
      - *baselines
      - *no_history
      - *all_open
    expect:
      rows: [{noco_record_id: 2, offered: {phone: *held}}]
