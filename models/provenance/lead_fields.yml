models:
  - name: lead_fields
    description: >
      One row for each of the region's leads and each field that the source may write, with who owns it. It is a view
      for analysts, which `plan` leaves out. Each query asks `field_provenance` anew about the leads that it reads.
    data_tests:
      - grain:
          arguments: {columns: [noco_record_id, field]}
          # All leads would take longer than the rest of the build.
          config: {where: noco_record_id <= 100}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: field
        description: The column of the lead table.
      - name: provenance_class
        description: >
          `manual_owned`, `enrichment_owned` or `unknown`; or the source's, as `proven_source_refresh` or
          `unchanged_source_owned`.
      - name: evidence
        description: Why the field has that class.
      - name: held_value
        description: What the lead holds.
      - name: baseline_value
        description: What the source is proven to have written. Null if nothing is proven.
