models:
  - name: int_objects_seen
    description: >
      One row for each object that this region has ever seen, with its newest payload (tags, position and version)
      across regions, and the last payload in which it was a business.
    config:
      contract: {enforced: true}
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
      - name: tags
        data_type: jsonb
        description: "{{ doc('tags') }}"
      - name: lat
        data_type: double precision
        description: "{{ doc('lat') }}"
      - name: lon
        data_type: double precision
        description: "{{ doc('lon') }}"
      - name: payload_hash
        data_type: text
        description: Changes when the tags, the position or the version do.
      - name: payload_seen_at
        data_type: timestamptz
        description: The date of the extract in which the payload was last seen.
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
      - name: is_business
        data_type: boolean
        description: >
          The newest payload is named and not closed, and has a business key or is taken by a rule of any profile.
      - name: is_closed
        data_type: boolean
        description: The newest tags say that the business has closed for good, or that its `end_date` has passed.
      - name: tagged_country
        data_type: text
        description: The object's `addr:country` as an ISO code.
      - name: position_countries
        data_type: text[]
        description: The countries around its position, innermost first. Null if no boundary tells; empty beyond them.
      - name: business_tags
        data_type: jsonb
        description: The tags of the last payload in which it was a business. Null if it never was one.
      - name: business_lat
        data_type: double precision
        description: The latitude of that payload.
      - name: business_lon
        data_type: double precision
        description: The longitude of that payload.
      - name: business_seen_at
        data_type: timestamptz
        description: When that payload was last seen.
      - name: country
        data_type: text
        description: Its `addr:country`, else the country of its position, else the region's only one, else null.
      - name: stated_country
        data_type: text
        description: Its country without regard to its position. For hashes that a moved border must not change.
      - name: business_until
        data_type: timestamptz
        description: When it was last seen as a business. Null while it is a live one, and if it never was one.

unit_tests:
  - name: a_country_is_the_tagged_one_else_the_positions_else_the_regions
    model: int_objects_seen
    given:
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: one, region_id: here, data_time: 2026-01-01}
      - input: ref('int_region_countries')
        format: sql
        rows: select array['FR'] as countries, 'FR' as only_country
      - input: ref('int_profile_rules_parsed')
        rows: []
      - input: source('raw', 'osm_object')
        format: sql
        rows: |
          select
              'here' as region_id, 'node' as osm_type, osm_id, 1 as osm_version, tags::jsonb,
              lat::float8, 0::float8 as lon, timestamptz '2026-01-01' as first_seen_at,
              null::timestamptz as last_seen_at, null::text as last_snapshot_id
          from (values
              (1, '{"addr:country": "it"}', 1), (2, '{}', 1), (3, '{}', 2), (4, '{}', 3), (5, '{}', 4), (6, '{}', 5)
          ) as given (osm_id, tags, lat)
      - input: source('raw', 'osm_position')
        format: sql
        rows: |
          select lat::float8, 0::float8 as lon, countries::text[]
          from (values (1, '{MC}'), (2, '{}'), (3, '{RE,FR}'), (4, '{HK,CN}')) as given (lat, countries)
      - {input: "source('raw', 'osm_late_sighting')", rows: []}
      - {input: "source('ledger', 'osm_deletion')", rows: []}
      - {input: "source('ledger', 'osm_source_presence')", rows: []}
    overrides:
      macros:
        this_region: "'here'"
    expect:
      rows:
        - {osm_id: 1, country: IT, stated_country: IT}
        - {osm_id: 2, country: MC, stated_country: FR}
        - {osm_id: 3, country: null, stated_country: FR}
        - {osm_id: 4, country: FR, stated_country: FR}
        - {osm_id: 5, country: HK, stated_country: FR}
        - {osm_id: 6, country: FR, stated_country: FR}
