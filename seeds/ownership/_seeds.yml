seeds:
  - name: field_ownership
    description: Who owns each column of the lead table. It cannot be overridden.
    config:
      column_types: {column_name: text, title: text, owner: text, stamp: text}
      # A plain `dbt seed` keeps the columns of the table that it finds.
      full_refresh: true
    columns:
      - name: owner
        description: >
          Who writes the column. `source_value`, `source_id` and `source_tags` columns come from OSM, and may be
          refreshed where a baseline proves that. A `ride_along` column, such as `scraped_at`, is written only together
          with a change to one of those. A `bookkeeping` column is written once, when the lead is created.
          `other_source` columns are other scrapers' and `workflow` columns are enrichment jobs'; any value in one
          protects the row. `system` columns are NocoDB's.
      - name: stamp
        description: >
          Set where a column says when or by which run a row was written, and nothing about the business. Every create
          and refresh sets a `sync_time`. Only a create sets `creation_time` and `run_id`. A `check_time` is a workflow's.

  - name: workflow_markers
    description: >
      One row for each column whose value shows that a workflow used or locked a lead, and each check that reports it.
      You may list a column of your own, by the name that it first had in PostgreSQL. If you remove a row here,
      a value in that column still protects its lead from deletion.
    config:
      column_types: {column_name: text, safety_check: text, claims: text}
    columns:
      - name: safety_check
        description: The check that reports the marker.
        data_tests:
          - accepted_values:
              name: each_marker_names_a_safety_check
              description: In workflow_markers.csv, use one of the five marker checks.
              arguments:
                values: [website_workflow, enrichment, block_flags, generated_assets, workflow_locks]
      - name: claims
        description: >
          The columns whose values a refresh leaves alone once the marker is set, separated by spaces. `all` means every
          column but `business_status`. A blank is never claimed.
