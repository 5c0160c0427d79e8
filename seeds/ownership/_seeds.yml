seeds:
  - name: field_ownership
    description: Who owns each column of the lead table. It cannot be overridden.
    config:
      column_types: {column_name: text, title: text, owner: text}
    columns:
      - name: owner
        description: >
          `source_value`, `source_id` and `source_tags` are the source's where a baseline proves them.
          `ride_along` columns change only beside a real change. `bookkeeping` is written once, at creation.
          Any value in an `other_source` or `workflow` column protects the row. `system` is NocoDB's.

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
