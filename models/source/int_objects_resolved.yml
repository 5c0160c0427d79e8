models:
  - name: int_objects_resolved
    description: >
      One row for each object that this region has ever seen. It is `int_objects_seen` without the newest extract's
      date and id, so that a month in which an object stays as it is leaves its row alone.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: osm_version
        description: The object's version in OpenStreetMap. Null if the extract gave none.
      - name: tags
        description: "{{ doc('tags') }}"
      - name: lat
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
      - name: payload_hash
        description: Changes when the tags, the position or the version do.
      - name: payload_seen_at
        description: When the payload was last seen. Null if that was in the region's newest extract.
      - name: payload_snapshot_id
        description: The extract in which the payload was last seen. Null for the region's newest.
      - name: first_seen_at
        description: "{{ doc('source_first_seen_at') }}"
      - name: last_seen_at
        description: When the region last showed the object. Null while its newest extract does.
      - name: last_seen_snapshot_id
        description: The extract of `last_seen_at`, and null with it.
      - name: is_live
        description: The region's newest complete extract holds the object, and no planet change has deleted it since.
      - name: deleted_at
        description: "{{ doc('source_deleted_at') }}"
      - name: is_business
        description: >
          The newest payload is named and not closed, and has a business key or is taken by a rule of any profile.
      - name: is_closed
        description: The newest tags say that the business has closed for good, or that its `end_date` has passed.
      - name: tagged_country
        description: The object's `addr:country` as an ISO code.
      - name: position_countries
        description: The countries around its position, innermost first. Null if no boundary tells; empty beyond them.
      - name: former_business_tags
        description: The tags of the last payload in which it was a business, unless that is the newest.
      - name: business_lat
        description: The latitude of that payload.
      - name: business_lon
        description: The longitude of that payload.
      - name: business_seen_at
        description: When that payload was last seen. Null if that was in the newest extract, or never.
      - name: country
        description: Its `addr:country`, else the country of its position, else the region's only one, else null.
      - name: stated_country
        description: Its country without regard to its position. For hashes that a moved border must not change.

unit_tests:
  - name: a_country_is_the_tagged_one_else_the_positions_else_the_regions
    model: int_objects_resolved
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
