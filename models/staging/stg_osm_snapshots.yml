models:
  - name: stg_osm_snapshots
    description: >
      One row for each complete extract that was its region's newest when it was loaded. Only these count: a failed,
      partial or older file can neither show an absence nor end one.
    data_tests:
      - grain: {arguments: {columns: [snapshot_id]}}
    columns:
      - name: snapshot_id
        description: "{{ doc('snapshot_id') }}"
      - name: region_id
        description: "{{ doc('region_id') }}"
      - name: data_time
        description: The date of the extract's data, never of its download.
      - name: watch_seq
        description: The load looked for every id in `raw.osm_watch` up to this number.
      - name: is_misdated
        description: The file was loaded again with `--correct-date`, so under this date it shows no absence.

unit_tests:
  - name: a_failed_partial_or_uncertain_snapshot_cannot_count_an_absence
    model: stg_osm_snapshots
    given:
      - input: source('ledger', 'source_snapshot')
        rows:
          - {id: whole, completeness_status: complete, is_in_sequence: true}
          - {id: older, completeness_status: complete, is_in_sequence: false}
          - {id: broken, completeness_status: failed, is_in_sequence: false}
          - {id: shrunken, completeness_status: partial, is_in_sequence: false}
          - {id: cut_off, completeness_status: unknown, is_in_sequence: false}
    expect:
      rows:
        - {snapshot_id: whole}
