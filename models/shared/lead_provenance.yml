models:
  - name: lead_provenance
    description: >
      One row for each mapped lead and each field that the source may write, with its class and the evidence,
      as the ledger stands. Filter it by lead: a row is worked out when it is asked for.
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: field
        description: The column of the lead table.
      - name: provenance_class
        description: Who owns the field, such as `unchanged_source_owned` or `manual_owned`.
      - name: evidence
        description: Why the field has that class, in words.
      - name: reason
        description: "{{ doc('leads_reason') }}"
