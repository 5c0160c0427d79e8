models:
  - name: objects_gone_in_crowds
    description: >
      One row for each object and asked region in which at least five other objects within 250 m, and over half of
      all there, vanished with it and are still absent. That looks like a cut extract, not like closures.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id, region_id]}}
    columns:
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: region_id
        data_type: text
        description: "{{ doc('region_id') }}"

unit_tests:
  - name: a_crowd_is_five_others_and_over_half_of_the_neighbours
    description: >
      Three streets, a degree apart. Six vanished in the first, five in the second, and six beside five
      survivors in the third.
    model: objects_gone_in_crowds
    given:
      - input: ref('asked_regions')
        rows:
          - {region_id: here, is_asked: true}
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: one, region_id: here, data_time: 2025-01-01, watch_seq: 1}
          - {snapshot_id: two, region_id: here, data_time: 2025-02-01, watch_seq: 1}
      - input: source('raw', 'osm_span')
        format: sql
        rows: |
          select
              'here' as region_id, 'node' as osm_type, osm_id, (street + osm_id * 0.0001)::float8 as lat,
              0::float8 as lon, timestamptz '2025-01-01' as first_seen_at, last_seen_at::timestamptz
          from (values
              (1, 1, 6, '2025-01-01'), (2, 11, 15, '2025-01-01'), (3, 21, 26, '2025-01-01'), (3, 27, 31, null)
          ) as given (street, first_id, last_id, last_seen_at)
          cross join generate_series(first_id, last_id) as osm_id
      - input: source('raw', 'osm_watch')
        format: sql
        rows: select 'node' as osm_type, generate_series(1, 31) as osm_id, 1 as since_seq
    expect:
      rows: [{osm_id: 1}, {osm_id: 2}, {osm_id: 3}, {osm_id: 4}, {osm_id: 5}, {osm_id: 6}]
