models:
  - name: int_downstream_rows_keyed
    description: One row for each downstream table and each id, site or email by which it can name a lead.
