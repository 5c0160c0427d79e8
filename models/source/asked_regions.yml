models:
  - name: asked_regions
    description: >
      One row for each object that is not live here and each region that has seen it, whose polygon contains its
      last position, or to which a person assigned it.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id, region_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: region_id
        description: "{{ doc('region_id') }}"
      - name: is_asked
        description: The region must confirm the absence. It is not retired, and no other one is canonical.
      - name: canonical_region_id
        description: "{{ doc('source_canonical_region_id') }}"
      - name: is_in_newest_snapshot
        description: That region's newest complete extract still holds the object.
      - name: last_seen_anywhere_at
        description: "{{ doc('source_last_seen_anywhere_at') }}"
      - name: placement
        description: >
          Where the object's last position lies in that region's newest boundary, one of `inside`,
          `outside_boundary`, `no_boundary` and `no_position`.
      - name: snapshots_elsewhere
        description: >
          That region's extracts whose boundary left out a position that today's contains. They prove nothing about
          the object.

unit_tests:
  - name: a_last_position_is_inside_outside_or_cannot_be_placed
    description: >
      The boundary spans 0 to 4 with a hole from 1 to 2, and left out 5 in February. Region `bare` has none.
    model: asked_regions
    given:
      - &all_absent
        input: ref('region_objects')
        format: sql
        rows: select 'node' as osm_type, generate_series(1, 6) as osm_id, false as is_live
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: february, region_id: here, data_time: 2025-02-01}
          - {snapshot_id: april, region_id: here, data_time: 2025-04-01}
          - {snapshot_id: unbounded, region_id: bare, data_time: 2025-04-01}
      - input: source('ledger', 'snapshot_boundary')
        format: sql
        rows: |
          select snapshot_id, 1 as revision, ring_number, 'polygon' as origin, is_hole, polygon(corners::box) as ring
          from (values
              ('february', 1, false, '0,0,3,3'), ('april', 1, false, '0,0,4,4'), ('april', 2, true, '1,1,2,2')
          ) as given (snapshot_id, ring_number, is_hole, corners)
      - input: source('raw', 'osm_span')
        rows:
          - {region_id: here, osm_type: node, osm_id: 1, lat: 0.5, lon: 0.5, last_seen_at: 2025-01-01}
          - {region_id: here, osm_type: node, osm_id: 2, lat: 1.5, lon: 1.5, last_seen_at: 2025-01-01}
          - {region_id: here, osm_type: node, osm_id: 3, lat: 4.5, lon: 4.5, last_seen_at: 2025-01-01}
          - {region_id: here, osm_type: node, osm_id: 4, last_seen_at: 2025-01-01}
          - {region_id: here, osm_type: node, osm_id: 5, lat: 3.5, lon: 3.5, last_seen_at: 2025-01-01}
          - {region_id: bare, osm_type: node, osm_id: 6, lat: 9, lon: 9, last_seen_at: 2025-01-01}
      - {input: "source('ledger', 'region_decision')", rows: []}
      - {input: "source('ledger', 'canonical_region')", rows: []}
    expect:
      format: sql
      rows: |
        select
            'node' as osm_type, osm_id::bigint, region_id, true as is_asked, null::text as canonical_region_id,
            false as is_in_newest_snapshot, timestamptz '2025-01-01' as last_seen_anywhere_at, placement,
            snapshots_elsewhere::text[]
        from (values
            (1, 'here', 'inside', '{}'), (2, 'here', 'outside_boundary', '{}'), (3, 'here', 'outside_boundary', '{}'),
            (4, 'here', 'no_position', '{}'), (5, 'here', 'inside', '{february}'), (6, 'bare', 'no_boundary', '{}')
        ) as expected (osm_id, region_id, placement, snapshots_elsewhere)

  - name: a_polygon_around_an_object_is_asked_unless_passed_over
    description: All four regions have the same bounds, `boxed` only in its header. A person assigned 2 to `here`.
    model: asked_regions
    given:
      - *all_absent
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: here, region_id: here, data_time: 2025-04-01}
          - {snapshot_id: drawn, region_id: drawn, data_time: 2025-04-01}
          - {snapshot_id: boxed, region_id: boxed, data_time: 2025-04-01}
          - {snapshot_id: retired, region_id: retired, data_time: 2025-04-01}
      - input: source('ledger', 'snapshot_boundary')
        format: sql
        rows: |
          select *, 1 as revision, 1 as ring_number, false as is_hole, polygon(box '0,0,4,4') as ring
          from (values
              ('here', 'polygon'), ('drawn', 'polygon'), ('boxed', 'header'), ('retired', 'polygon')
          ) as given (snapshot_id, origin)
      - input: source('raw', 'osm_span')
        rows:
          - {region_id: here, osm_type: node, osm_id: 1, lat: 1, lon: 1, last_seen_at: 2025-01-01}
          - {region_id: here, osm_type: node, osm_id: 2, lat: 1, lon: 1, last_seen_at: 2025-01-01}
      - input: source('ledger', 'region_decision')
        rows:
          - {id: 1, region_id: retired, decision: retired}
      - input: source('ledger', 'canonical_region')
        rows:
          - {id: 1, osm_type: node, osm_id: 2, region_id: here}
    expect:
      rows:
        - {osm_id: 1, region_id: here, is_asked: true}
        - {osm_id: 1, region_id: drawn, is_asked: true}
        - {osm_id: 1, region_id: retired, is_asked: false}
        - {osm_id: 2, region_id: here, is_asked: true}
        - {osm_id: 2, region_id: drawn, is_asked: false}
        - {osm_id: 2, region_id: retired, is_asked: false}
