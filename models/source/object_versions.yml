models:
  - name: object_versions
    description: >
      One row for each stored version of each object that this region has ever seen, whichever region's extracts showed
      that version.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id, recency]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: recency
        description: 1 for the object's newest version, 2 for the one before it, and so on.
      - name: region_id
        description: The region whose extracts showed this version.
      - name: osm_version
        description: The object's version in OpenStreetMap. Null if the extract gave none.
      - name: tags_hash
        description: "{{ doc('tags_hash') }}"
      - name: surroundings_hash
        description: The key of what the extract held around it, or null.
      - name: lat
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
      - name: first_seen_at
        description: The date of the region's first extract that showed this version.
      - name: is_current
        description: The newest extract of that region shows it.
      - name: seen_at
        description: The date of the last extract that showed it.
      - name: snapshot_id
        description: The id of that extract.
      - name: country
        description: >
          The object's country, by its newest version: its `addr:country`, else the country of its position, else the
          region's only one, else null.
      - name: stated_country
        description: Its country without regard to its position. For hashes that a moved border must not change.
      - name: payload_key
        description: "{{ doc('payload_key') }}"
      - name: is_first_with_key
        description: True for one row of each `payload_key`. Unlike `distinct`, it lets several cores fill the cache.

unit_tests:
  - name: a_country_is_the_tagged_one_else_the_positions_else_the_regions
    model: object_versions
    given:
      - input: source('ledger', 'source_snapshot')
        rows: [{id: one, region_id: here, data_time: 2026-01-01, is_in_sequence: true}]
      - {input: "source('raw', 'region_setting')", rows: [{region_id: here, countries: [FR]}]}
      - input: source('raw', 'osm_object')
        format: sql
        rows: &spans |
          select
              'here' as region_id, 'node' as osm_type, osm_id, 1 as osm_version, tags::jsonb, null::uuid as tags_hash,
              null::uuid as surroundings_hash, lat::float8, 0::float8 as lon, timestamptz '2026-01-01' as first_seen_at,
              null::timestamptz as last_seen_at, null::text as last_snapshot_id
          from (values
              (1, '{"addr:country": "it"}', 1), (2, '{}', 1), (3, '{}', 2), (4, '{}', 3), (5, '{}', 4), (6, '{}', 5)
          ) as given (osm_id, tags, lat)
      - input: source('raw', 'osm_position')
        format: sql
        rows: |
          select lat::float8, 0::float8 as lon, countries::text[]
          from (values (1, '{MC}'), (2, '{}'), (3, '{RE,FR}'), (4, '{HK,CN}')) as given (lat, countries)
      - {input: "source('raw', 'osm_span')", format: sql, rows: *spans}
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
