models:
  - name: region_objects
    description: >
      One row for each object that this region has ever seen, with its newest version across regions and the keys that
      matching compares. A café that is gone, or has lost its tags, has the keys of the café that it last was.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: osm_version
        data_type: bigint
        description: The object's version in OpenStreetMap. Null if the extract gave none.
      - name: tags_hash
        data_type: uuid
        description: "{{ doc('tags_hash') }}"
      - name: payload_key
        data_type: uuid
        description: "{{ doc('payload_key') }}"
      - name: payload_lat
        data_type: double precision
        description: The latitude of the newest version.
      - name: payload_lon
        data_type: double precision
        description: The longitude of the newest version.
      - name: payload_seen_at
        data_type: timestamptz
        description: The date of the extract in which the newest version was last seen.
      - name: payload_snapshot_id
        data_type: text
        description: "{{ doc('payload_snapshot_id') }}"
      - name: first_seen_at
        data_type: timestamptz
        description: "{{ doc('source_first_seen_at') }}"
      - name: last_seen_at
        data_type: timestamptz
        description: "{{ doc('source_last_seen_at') }}"
      - name: last_seen_snapshot_id
        data_type: text
        description: "{{ doc('source_last_seen_snapshot_id') }}"
      - name: is_live
        data_type: boolean
        description: The region's newest complete extract holds the object, and no planet change has deleted it since.
      - name: deleted_at
        data_type: timestamptz
        description: "{{ doc('source_deleted_at') }}"
      - name: lifecycle
        data_type: jsonb
        description: "{{ doc('source_lifecycle') }}"
      - name: is_closed
        data_type: boolean
        description: The newest tags say that the business has ended, and none speaks against it.
      - name: has_trade
        data_type: boolean
        description: "{{ doc('source_has_trade') }}"
      - name: is_business
        data_type: boolean
        description: >
          The newest payload is named and not closed, and has a business key or is taken by a rule of any profile. If
          the object ever had a trade, it still has one.
      - name: business_tags_hash
        data_type: uuid
        description: The tags of the last version in which it was a business. Null if it never was one.
      - name: business_seen_at
        data_type: timestamptz
        description: When it was last seen as a business. Null if it never was one.
      - name: business_payload_key
        data_type: uuid
        description: >
          The row of `payload_keys` that it is compared by: that of its last version as a business, else of its newest.
      - name: lat
        data_type: double precision
        description: The latitude of its last version as a business, else of its newest.
      - name: lon
        data_type: double precision
        description: The longitude of that version.
      - name: country
        data_type: text
        description: "{{ doc('country') }}"
      - name: stated_country
        data_type: text
        description: The country by the object's tags or the region's only country, never by its position.
      - name: is_live_business
        data_type: boolean
        description: The object is in the newest extract, and is an open, named business there.
      - name: was_business
        data_type: boolean
        description: The object is a business, or was one in an earlier extract.
      - name: is_chain
        data_type: boolean
        description: "{{ doc('matching_is_chain') }}"
      - name: name_key
        data_type: text
        description: "{{ doc('name_key') }}"
      - name: site_keys
        data_type: text[]
        description: "{{ doc('site_keys') }}"
      - name: phone_keys
        data_type: text[]
        description: "{{ doc('phone_keys') }}"
      - name: address_key
        data_type: text
        description: "{{ doc('address_key') }}"
      - name: city_key
        data_type: text
        description: "{{ doc('city_key') }}"
      - name: postcode_key
        data_type: text
        description: "{{ doc('postcode_key') }}"
      - name: category_group
        data_type: text
        description: "{{ doc('category_group') }}"
      - name: name_keys
        data_type: text[]
        description: "{{ doc('name_keys') }}"
      - name: old_name_keys
        data_type: text[]
        description: "{{ doc('old_name_keys') }}"
      - name: loose_name_keys
        data_type: text[]
        description: "{{ doc('loose_name_keys') }}"
      - name: website
        data_type: text
        description: "{{ doc('matching_website') }}"
      - name: outline_m
        data_type: integer
        description: "{{ doc('matching_outline_m') }}"
      - name: compared_hash
        data_type: text
        description: A hash of the keys and the stated country. Moving the object does not change it.
      - name: is_outside_area
        data_type: boolean
        description: "{{ doc('source_is_outside_area') }}"

unit_tests:
  - name: an_object_is_compared_as_the_business_that_it_last_was
    description: 1 is a business, 2 has lost its tags, 3 is absent, 4 never was one, 5 has closed, and 6 is a garden now.
    model: region_objects
    overrides: &here {macros: {this_region: "'here'", tags_of: "'{}'::jsonb"}}
    given:
      - input: ref('object_versions')
        rows:
          - &newest
            {osm_type: node, osm_id: 1, recency: 1, region_id: here, is_current: true, first_seen_at: 2026-02-01,
             seen_at: 2026-02-01, tags_hash: &tea 00000000-0000-0000-0000-00000000000a, payload_key: *tea}
          - {<<: *newest, osm_id: 2, payload_key: &house 00000000-0000-0000-0000-00000000000b}
          - {<<: *newest, osm_id: 2, recency: 2, is_current: false, first_seen_at: 2026-01-01, seen_at: 2026-01-01}
          - {<<: *newest, osm_id: 3, is_current: false}
          - {<<: *newest, osm_id: 4, payload_key: *house}
          - {<<: *newest, osm_id: 5, payload_key: &closed 00000000-0000-0000-0000-00000000000c}
          - {<<: *newest, osm_id: 6, payload_key: &garden 00000000-0000-0000-0000-00000000000f}
          - {<<: *newest, osm_id: 6, recency: 2, is_current: false, first_seen_at: 2026-01-01, seen_at: 2026-01-01}
      - input: ref('payload_keys')
        rows:
          - &open {payload_key: *tea, is_named_trade: true, has_trade: true, has_dates: false, name_key: tea}
          - {<<: *open, payload_key: *house, is_named_trade: false, name_key: villa}
          - {<<: *open, payload_key: *closed, lifecycle: {state: ended}}
          - {<<: *open, payload_key: *garden, has_trade: false}
      - &no_deletions {input: "source('ledger', 'osm_deletion')", rows: []}
      - &no_sightings {input: "source('raw', 'osm_late_sighting')", rows: []}
      - &never_recorded {input: "source('ledger', 'osm_source_presence')", rows: []}
      - &no_area {input: "source('raw', 'area_edge')", rows: []}
    expect:
      rows:
        - {osm_id: 1, is_live: true, is_live_business: true, name_key: tea, business_seen_at: 2026-02-01}
        - {osm_id: 2, is_live: true, is_live_business: false, name_key: tea, business_seen_at: 2026-01-01}
        - {osm_id: 3, is_live: false, is_live_business: false, name_key: tea, business_seen_at: 2026-02-01}
        - {osm_id: 4, is_live: true, is_live_business: false, name_key: villa, business_seen_at: null}
        - {osm_id: 5, is_live: true, is_live_business: false, name_key: tea, business_seen_at: null}
        - {osm_id: 6, is_live: true, is_live_business: false, name_key: tea, business_seen_at: 2026-01-01}

  - name: dates_end_a_business_unless_a_later_one_says_that_it_trades
    description: >
      The extract is of February 2026. 1 has ended. 2 began later, 3 was checked years later, and 4 soon after. 5 is
      closed until it opens, and 6 should have opened by now.
    model: region_objects
    overrides:
      macros:
        this_region: "'here'"
        tags_of: >-
          '{"amenity": "cafe"}' || (array[
          '{"end_date": "2019"}', '{"end_date": "2019", "start_date": "2020"}',
          '{"end_date": "2019", "check_date": "2025-03-01"}', '{"end_date": "2019", "check_date": "2020-01"}',
          '{"opening_hours": "off", "opening_date": "2026-05"}', '{"opening_hours": "off", "opening_date": "2025"}'
          ])[versions.osm_id]::jsonb
    given:
      - input: ref('object_versions')
        rows:
          - {<<: *newest, osm_id: 1}
          - {<<: *newest, osm_id: 2}
          - {<<: *newest, osm_id: 3}
          - {<<: *newest, osm_id: 4}
          - {<<: *newest, osm_id: 5}
          - {<<: *newest, osm_id: 6}
      - {input: ref('payload_keys'), rows: [{<<: *open, has_dates: true}]}
      - *no_deletions
      - *no_sightings
      - *never_recorded
      - *no_area
    expect:
      rows:
        - {osm_id: 1, is_closed: true, lifecycle: &ended {state: ended, evidence: end date, tag: end_date=2019}}
        - {osm_id: 2, is_closed: false, lifecycle: null}
        - {osm_id: 3, is_closed: false, lifecycle: null}
        - {osm_id: 4, is_closed: false, lifecycle: {<<: *ended, state: unclear, against: checked in 2020-01}}
        - osm_id: 5
          is_closed: false
          lifecycle:
            <<: &hours {evidence: opening hours, tag: opening_hours=off}
            state: paused
            pause: not_yet_open
            against: opening_date=2026-05
        - {osm_id: 6, is_closed: false, lifecycle: {<<: *hours, state: unclear, against: opening_date=2025}}

  - name: three_businesses_with_one_contact_are_a_chain
    description: An object that has ended (5) counts for itself, and not for the two that are left.
    model: region_objects
    overrides: *here
    given:
      - input: ref('object_versions')
        rows:
          - {<<: *newest, osm_id: 1}
          - {<<: *newest, osm_id: 2}
          - {<<: *newest, osm_id: 3, payload_key: &both 00000000-0000-0000-0000-00000000000d}
          - {<<: *newest, osm_id: 4, payload_key: &phone 00000000-0000-0000-0000-00000000000e}
          - {<<: *newest, osm_id: 5, payload_key: *phone, is_current: false}
      - input: ref('payload_keys')
        rows:
          - {<<: *open, has_brand: false, site_keys: [tea.example]}
          - {<<: *open, has_brand: false, payload_key: *both, site_keys: [tea.example], phone_keys: ["+3771"]}
          - {<<: *open, has_brand: false, payload_key: *phone, phone_keys: ["+3771"]}
      - *no_deletions
      - *no_sightings
      - *never_recorded
      - *no_area
    expect:
      rows:
        - {osm_id: 1, is_chain: true}
        - {osm_id: 2, is_chain: true}
        - {osm_id: 3, is_chain: true}
        - {osm_id: 4, is_chain: false}
        - {osm_id: 5, is_chain: true}

  - name: an_object_is_outside_the_area_unless_its_position_is_inside
    description: >
      The area is a diamond with a triangular hole, and an island to its east. 1 is in the diamond, level with two of
      its corners, 2 in the hole, 3 on the island, and 4 between the two. 5 has no position. 6 lies west of it all,
      and 7 in the area of another region.
    model: region_objects
    overrides: *here
    given:
      - input: ref('object_versions')
        rows:
          - {<<: *newest, osm_id: 1, lon: 1, lat: 4}
          - {<<: *newest, osm_id: 2, lon: 4, lat: 4}
          - {<<: *newest, osm_id: 3, lon: 11, lat: 4}
          - {<<: *newest, osm_id: 4, lon: 9, lat: 4}
          - {<<: *newest, osm_id: 5}
          - {<<: *newest, osm_id: 6, lon: -1, lat: 4}
          - {<<: *newest, osm_id: 7, lon: 21, lat: 4}
      - {input: ref('payload_keys'), rows: [*open]}
      - *no_deletions
      - *no_sightings
      - *never_recorded
      - input: source('raw', 'area_edge')
        format: csv
        rows: |
          region_id,south_lon,south_lat,north_lon,north_lat
          here,4,0,0,4
          here,4,0,8,4
          here,0,4,4,8
          here,8,4,4,8
          here,3,3,5,3
          here,3,3,4,5
          here,5,3,4,5
          here,10,3,12,3
          here,10,3,11,5
          here,12,3,11,5
          there,20,3,22,3
          there,20,3,21,5
          there,22,3,21,5
    expect:
      rows:
        - {osm_id: 1, is_outside_area: false}
        - {osm_id: 2, is_outside_area: true}
        - {osm_id: 3, is_outside_area: false}
        - {osm_id: 4, is_outside_area: true}
        - {osm_id: 5, is_outside_area: true}
        - {osm_id: 6, is_outside_area: true}
        - {osm_id: 7, is_outside_area: true}
