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
          `source_value`, `source_id` and `source_tags` are the source's where a baseline proves them.
          `ride_along` columns change only beside a real change. `bookkeeping` is written once, at creation.
          Any value in an `other_source` or `workflow` column protects the row. `system` is NocoDB's.
      - name: stamp
        description: >
          Set where a column says when or by which run a row was written, and nothing about the business. Every create
          and refresh sets a `sync_time`. Only a create sets `creation_time` and `run_id`. A `check_time` is a workflow's.

  - name: workflow_markers
    description: >
      Columns whose value shows that a workflow touched, locked or claimed a lead. An acknowledged added
      column may be listed too. A column that is taken out still protects its row from deletion.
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
          The columns that a refresh then leaves alone, separated by spaces. `all` is all but `business_status`.
          `filled:website` claims that column only if the workflow left a value in it.
