models:
  - name: region_months
    description: >
      One row for each region and each month of OSM data that was planned, with what was written and not undone.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [region, data_month]}}
    columns:
      - name: region
        data_type: text
        description: "{{ doc('region_id') }}"
      - name: data_month
        data_type: date
        description: The first day of the month that the OSM data is from, in UTC.
      - name: data_date
        data_type: date
        description: The date of the data in that month's last plan.
      - name: new_leads
        data_type: bigint
        description: Leads that were created.
      - name: changed_leads
        data_type: bigint
        description: Leads that were refreshed, other than by marking them closed.
      - name: closed_leads
        data_type: bigint
        description: Leads that were marked closed.
      - name: deleted_leads
        data_type: bigint
        description: Leads that were deleted.
      - name: osm_leads
        data_type: bigint
        description: The region's OSM leads at that plan, before its creates. Null where the plan did not count them.
      - name: kept_current
        data_type: bigint
        description: Those of them that are kept current.
      - name: coverage
        data_type: numeric
        description: Their share, from 0 to 1.

unit_tests:
  - name: a_month_counts_what_was_written_and_not_undone
    description: Action 2 was undone, and action 6 was skipped. The month's last plan gives the coverage.
    model: region_months
    given:
      - input: source('ledger', 'plan')
        rows:
          - &plan {id: 1, region_id: monaco, kind: sync, source_snapshot_id: may, summary_json: '{}'}
          - {<<: *plan, id: 2, summary_json: '{"coverage": {"osm_leads": 8, "kept_current": 5}}'}
          - {<<: *plan, id: 3, kind: undo}
          - {<<: *plan, id: 4, source_snapshot_id: june}
      - input: source('ledger', 'source_snapshot')
        rows: [{id: may, data_time: "2026-05-31 23:00Z"}, {id: june, data_time: "2026-06-20 00:00Z"}]
      - input: source('ledger', 'action')
        rows:
          - {id: 1, plan_id: 1, kind: create}
          - {id: 2, plan_id: 1, kind: create}
          - {id: 3, plan_id: 2, kind: refresh, pattern: phone changed}
          - {id: 4, plan_id: 2, kind: refresh, pattern: marked CLOSED; phone cleared}
          - {id: 5, plan_id: 3, kind: delete, undoes_action_id: 2}
          - {id: 6, plan_id: 2, kind: delete}
      - input: source('ledger', 'write_journal')
        format: sql
        rows: |
          select n as action_id, n as noco_record_id, case when n < 6 then 'applied' else 'skipped' end as event
          from generate_series(1, 6) as n
    expect:
      rows:
        - {data_month: 2026-05-01, new_leads: 1, changed_leads: 1, closed_leads: 1, deleted_leads: 0, coverage: 0.625}
        - {data_month: 2026-06-01, new_leads: 0, changed_leads: 0, closed_leads: 0, deleted_leads: 0, coverage: null}
