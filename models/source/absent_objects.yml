models:
  - name: absent_objects
    description: One row for each object that is not live here, with its count and all that holds it from being stale.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: is_absent
        description: An extract looked for it in vain, or a planet change deleted it.
      - name: consecutive_missing_snapshots
        description: "{{ doc('source_consecutive_missing_snapshots') }}"
      - name: first_missing_at
        description: "{{ doc('source_first_missing_at') }}"
      - name: first_missing_snapshot_id
        description: "{{ doc('source_first_missing_snapshot_id') }}"
      - name: last_seen_anywhere_at
        description: "{{ doc('source_last_seen_anywhere_at') }}"
      - name: deleted_at
        description: "{{ doc('source_deleted_at') }}"
      - name: canonical_region_id
        description: "{{ doc('source_canonical_region_id') }}"
      - name: confirmed_by
        description: >
          Who confirmed that it is gone, unless it was seen since. That lifts `vanished_together` and `no_position`.
      - name: asked_regions
        description: The regions that must each confirm the absence, sorted.
      - name: holds
        description: >
          The reasons why it is not stale, sorted. This region has not looked for it (`not_looked_for`), or not
          often or long enough (`too_few_snapshots`, `too_recent`). Another region still has it
          (`present_in_other_region`) or has not lacked it often or long enough (`awaiting_region`). A partial or
          older file had it later (`seen_in_uncounted_snapshot`). It is not known to lie inside a region
          (`outside_boundary`, `no_boundary`, `no_position`). Its neighbours left with it (`vanished_together`).
      - name: held_by
        description: For each hold, the regions behind it.
      - name: is_uncertain
        description: A hold doubts that the extracts could have shown the object at all.
      - name: is_stale
        description: Every condition of `stale_confirmed` holds, but for open remaps, which are not known yet.

unit_tests:
  - name: one_missing_monthly_snapshot_produces_missing_not_deletion
    description: Eleven months have passed, but one extract is no proof. No extract looked for 2.
    model: absent_objects
    overrides: &here
      macros: {this_region: "'here'"}
    given:
      - &two_objects_asked
        input: ref('asked_regions')
        format: sql
        rows: |
          select
              'node' as osm_type, generate_series(1, 2) as osm_id, 'inside' as placement, 'here' as region_id,
              true as is_asked, null::text as canonical_region_id, false as is_in_newest_snapshot,
              timestamptz '2025-01-01' as last_seen_anywhere_at, '{}'::text[] as snapshots_elsewhere
      - &seen_on_new_years_day
        input: ref('region_objects')
        format: sql
        rows: |
          select
              'node' as osm_type, generate_series(1, 5) as osm_id, null::timestamptz as deleted_at,
              timestamptz '2025-01-01' as last_seen_at
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: one, region_id: here, data_time: 2025-12-01, watch_seq: 1, is_misdated: false}
      - &second_watched_later
        input: source('raw', 'osm_watch')
        format: sql
        rows: select 'node' as osm_type, osm_id, osm_id as since_seq from generate_series(1, 2) as osm_id
      - &default_settings
        input: source('raw', 'setting')
        format: sql
        rows: select 2 as min_missing_snapshots, 60 as min_missing_days
      - &no_crowd {input: "ref('objects_gone_in_crowds')", rows: []}
      - &no_confirmation {input: "source('ledger', 'absence_confirmation')", rows: []}
      - &no_late_sighting {input: "source('raw', 'osm_late_sighting')", rows: []}
    expect:
      rows:
        - {osm_id: 1, is_absent: true, consecutive_missing_snapshots: 1, is_stale: false, is_uncertain: false}
        - {osm_id: 2, is_absent: false, consecutive_missing_snapshots: 0, is_stale: false, is_uncertain: true}

  - name: staleness_takes_sixty_days
    description: 2 March is 59 days after 1 was last seen anywhere, and 60 days after 2 was.
    model: absent_objects
    overrides: *here
    given:
      - input: ref('asked_regions')
        format: sql
        rows: |
          select
              'node' as osm_type, osm_id, 'inside' as placement, 'here' as region_id, true as is_asked,
              null::text as canonical_region_id, false as is_in_newest_snapshot,
              timestamptz '2025-01-03' - osm_id * interval '1 day' as last_seen_anywhere_at,
              '{}'::text[] as snapshots_elsewhere
          from generate_series(1, 2) as osm_id
      - *seen_on_new_years_day
      - &two_months
        input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: one, region_id: here, data_time: 2025-02-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: two, region_id: here, data_time: 2025-03-02, watch_seq: 1, is_misdated: false}
      - &all_watched
        input: source('raw', 'osm_watch')
        format: sql
        rows: select 'node' as osm_type, generate_series(1, 6) as osm_id, 1 as since_seq
      - *default_settings
      - *no_crowd
      - *no_confirmation
      - *no_late_sighting
    expect:
      rows:
        - {osm_id: 1, is_stale: false, held_by: '{"too_recent": ["here"]}'}
        - {osm_id: 2, is_stale: true, held_by: '{}'}

  - name: a_second_absence_counts_from_25_days_after_the_first
    description: 1 has been looked for since 1 April, and 2 since the day after.
    model: absent_objects
    overrides: *here
    given:
      - *two_objects_asked
      - *seen_on_new_years_day
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: one, region_id: here, data_time: 2025-04-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: two, region_id: here, data_time: 2025-04-02, watch_seq: 2, is_misdated: false}
          - {snapshot_id: three, region_id: here, data_time: 2025-04-26, watch_seq: 2, is_misdated: false}
      - *second_watched_later
      - *default_settings
      - *no_crowd
      - *no_confirmation
      - *no_late_sighting
    expect:
      rows:
        - {osm_id: 1, consecutive_missing_snapshots: 2, held_by: '{}'}
        - {osm_id: 2, consecutive_missing_snapshots: 1, held_by: '{"too_few_snapshots": ["here"]}'}

  - name: the_settings_raise_the_count_and_the_wait
    model: absent_objects
    overrides: *here
    given:
      - *two_objects_asked
      - *seen_on_new_years_day
      - *two_months
      - *all_watched
      - input: source('raw', 'setting')
        format: sql
        rows: select 3 as min_missing_snapshots, 61 as min_missing_days
      - *no_crowd
      - *no_confirmation
      - *no_late_sighting
    expect:
      rows:
        - {osm_id: 1, is_stale: false, held_by: '{"too_recent": ["here"], "too_few_snapshots": ["here"]}'}
        - {osm_id: 2, is_stale: false, held_by: '{"too_recent": ["here"], "too_few_snapshots": ["here"]}'}

  - name: absence_from_one_overlapping_region_proves_nothing
    description: East still has 1, north has lacked 2 only once, west agrees on 3, and east is not asked about 4.
    model: absent_objects
    overrides: *here
    given:
      - input: ref('asked_regions')
        format: sql
        rows: |
          select
              'node' as osm_type, *, 'inside' as placement, null::text as canonical_region_id,
              timestamptz '2025-01-01' as last_seen_anywhere_at, '{}'::text[] as snapshots_elsewhere
          from (
              select generate_series(1, 4), 'here', true, false
              union all
              values (1, 'east', true, true), (2, 'north', true, false), (3, 'west', true, false), (4, 'east', false, true)
          ) as given (osm_id, region_id, is_asked, is_in_newest_snapshot)
      - *seen_on_new_years_day
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: one, region_id: here, data_time: 2025-02-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: two, region_id: here, data_time: 2025-04-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: three, region_id: west, data_time: 2025-02-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: four, region_id: west, data_time: 2025-04-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: five, region_id: north, data_time: 2025-04-01, watch_seq: 1, is_misdated: false}
      - *all_watched
      - *default_settings
      - *no_crowd
      - *no_confirmation
      - *no_late_sighting
    expect:
      rows:
        - {osm_id: 1, is_stale: false, held_by: '{"present_in_other_region": ["east"]}'}
        - {osm_id: 2, is_stale: false, held_by: '{"awaiting_region": ["north"]}'}
        - {osm_id: 3, is_stale: true, held_by: '{}'}
        - {osm_id: 4, is_stale: true, held_by: '{}'}

  - name: region_boundary_uncertainty_fails_closed
    description: 4 lay outside the first extract's boundary, so that absence does not count.
    model: absent_objects
    overrides: *here
    given:
      - input: ref('asked_regions')
        format: sql
        rows: |
          select
              'node' as osm_type, *, 'here' as region_id, true as is_asked, null::text as canonical_region_id,
              false as is_in_newest_snapshot, timestamptz '2025-01-01' as last_seen_anywhere_at
          from (values
              (1, 'outside_boundary', '{}'::text[]), (2, 'no_boundary', '{}'), (3, 'no_position', '{}'),
              (4, 'inside', '{one}'), (5, 'inside', '{}')
          ) as given (osm_id, placement, snapshots_elsewhere)
      - *seen_on_new_years_day
      - *two_months
      - *all_watched
      - *default_settings
      - *no_crowd
      - *no_confirmation
      - *no_late_sighting
    expect:
      rows:
        - {osm_id: 1, is_stale: false, is_uncertain: true, held_by: '{"outside_boundary": ["here"]}'}
        - {osm_id: 2, is_stale: false, is_uncertain: true, held_by: '{"no_boundary": ["here"]}'}
        - {osm_id: 3, is_stale: false, is_uncertain: true, held_by: '{"no_position": ["here"]}'}
        - {osm_id: 4, is_stale: false, is_uncertain: false, held_by: '{"too_few_snapshots": ["here"]}'}
        - {osm_id: 5, is_stale: true, is_uncertain: false, held_by: '{}'}

  - name: a_glimpse_restarts_the_wait_and_a_deletion_never_shortens_it
    description: A partial file had 1 in the middle of January. 2 was deleted in OSM, and last seen 59 days ago.
    model: absent_objects
    overrides: *here
    given:
      - input: ref('asked_regions')
        format: sql
        rows: |
          select
              'node' as osm_type, osm_id, 'inside' as placement, 'here' as region_id, true as is_asked,
              null::text as canonical_region_id, false as is_in_newest_snapshot,
              seen_at::timestamptz as last_seen_anywhere_at, '{}'::text[] as snapshots_elsewhere
          from (values (1, '2025-01-01'), (2, '2025-01-02')) as given (osm_id, seen_at)
      - input: ref('region_objects')
        rows:
          - {osm_type: node, osm_id: 1, last_seen_at: 2025-01-01}
          - {osm_type: node, osm_id: 2, last_seen_at: 2025-01-02, deleted_at: 2025-01-03}
      - *two_months
      - *all_watched
      - *default_settings
      - *no_crowd
      - *no_confirmation
      - input: source('raw', 'osm_late_sighting')
        rows:
          - {osm_type: node, osm_id: 1, seen_at: 2025-01-15}
    expect:
      rows:
        - {osm_id: 1, is_stale: false, held_by: '{"seen_in_uncounted_snapshot": ["here"]}'}
        - {osm_id: 2, is_stale: false, held_by: '{"too_recent": ["here"]}'}

  - name: a_confirmation_lifts_two_holds_until_the_object_is_seen_again
    description: >
      1 vanished in a crowd and 2 has no position. 3 was taken back, 4 seen again, 5 lies outside the boundary,
      and 6 has too few snapshots since a misdated one does not count.
    model: absent_objects
    given:
      - input: ref('asked_regions')
        format: sql
        rows: |
          select
              'node' as osm_type, osm_id, placement, 'here' as region_id, true as is_asked,
              null::text as canonical_region_id, false as is_in_newest_snapshot,
              seen_at::timestamptz as last_seen_anywhere_at, '{}'::text[] as snapshots_elsewhere
          from (values
              (1, 'inside', '2025-01-01'), (2, 'no_position', '2025-01-01'), (3, 'inside', '2025-01-01'),
              (4, 'inside', '2025-01-02'), (5, 'outside_boundary', '2025-01-01'), (6, 'inside', '2025-02-01')
          ) as given (osm_id, placement, seen_at)
      - input: ref('region_objects')
        format: sql
        rows: |
          select
              'node' as osm_type, osm_id, null::timestamptz as deleted_at,
              case osm_id when 6 then '2025-02-01' else '2025-01-01' end::timestamptz as last_seen_at
          from generate_series(1, 6) as osm_id
      - input: ref('objects_gone_in_crowds')
        format: sql
        rows: select 'node' as osm_type, unnest(array[1, 3, 4, 5, 6]) as osm_id, 'here' as region_id
      - input: source('ledger', 'absence_confirmation')
        format: sql
        rows: |
          select
              id, 'node' as osm_type, osm_id, decision, 'tester' as decided_by, seen_at::timestamptz as last_seen_at
          from (values
              (1, 1, 'confirmed', '2025-01-01'), (2, 2, 'confirmed', '2025-01-01'), (3, 3, 'confirmed', '2025-01-01'),
              (4, 4, 'confirmed', '2025-01-01'), (5, 5, 'confirmed', '2025-01-01'), (6, 6, 'confirmed', '2025-02-01'),
              (7, 3, 'withdrawn', '2025-01-01')
          ) as given (id, osm_id, decision, seen_at)
      - input: ref('stg_osm_snapshots')
        rows:
          - {snapshot_id: two, region_id: here, data_time: 2025-02-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: three, region_id: here, data_time: 2025-05-01, watch_seq: 1, is_misdated: false}
          - {snapshot_id: four, region_id: here, data_time: 2025-09-01, watch_seq: 1, is_misdated: true}
      - *all_watched
      - *default_settings
      - *no_late_sighting
    overrides: *here
    expect:
      rows:
        - {osm_id: 1, is_stale: true, held_by: '{}'}
        - {osm_id: 2, is_stale: true, held_by: '{}'}
        - {osm_id: 3, is_stale: false, held_by: '{"vanished_together": ["here"]}'}
        - {osm_id: 4, is_stale: false, held_by: '{"vanished_together": ["here"]}'}
        - {osm_id: 5, is_stale: false, held_by: '{"outside_boundary": ["here"]}'}
        - {osm_id: 6, is_stale: false, held_by: '{"too_few_snapshots": ["here"]}'}
