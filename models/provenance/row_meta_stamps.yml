models:
  - name: row_meta_stamps
    description: >
      One row for each stamp that a lead's row meta holds or held, and that our own writes did not leave.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, seen_at, changed_by, changed_at, field]
            nullable: [changed_at, field]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: seen_at
        description: "{{ doc('leads_seen_at') }}"
      - name: changed_by
        description: "The NocoDB user who sent the column."
      - name: changed_at
        description: "When, in UTC. Null if the stamp does not say."
      - name: field
        description: "The column, or `a dropped column`. Null if it is not known."
      - name: shape
        description: "{{ doc('leads_shape') }}"

unit_tests:
  - name: a_stamp_keeps_the_shape_that_it_was_first_seen_with
    description: >
      The phone of 1 was stamped after the last visit, and a later visit does not hide that. That of 2 was hidden when
      it was first seen, and that of 3 came with its visit. The column `gone` has been dropped. We stamped 4.
    model: row_meta_stamps
    given:
      - input: ref('lead_sightings')
        rows:
          - noco_record_id: 1
            row_meta_now: &meta
              p: &february {modifiedBy: ann, modifiedTime: "2026-02-01"}
              s: &march {modifiedBy: ann, modifiedTime: "2026-03-01"}
          - {noco_record_id: 2, row_meta_now: *meta}
          - {noco_record_id: 3, row_meta_now: {p: *march, s: *march, gone: *february}}
          - {noco_record_id: 4, row_meta_now: *meta}
      - input: ref('lead_changes')
        rows:
          - noco_record_id: 1
            origin: snapshot
            seen_at: "2026-03-02"
            fields: []
            old_meta: {s: {modifiedBy: ann, modifiedTime: "2026-01-01"}}
            new_meta: {s: *march}
          - {noco_record_id: 4, origin: journal, fields: [phone], new_meta: *meta}
      - input: source('raw', 'noco_column')
        rows: [{column_id: p, column_name: phone}, {column_id: s, column_name: scraped_at}]
    expect:
      rows:
        - {noco_record_id: 1, field: scraped_at, shape: visit}
        - {noco_record_id: 1, field: phone, shape: edit}
        - {noco_record_id: 1, field: scraped_at, shape: visit}
        - {noco_record_id: 2, field: phone, shape: hidden}
        - {noco_record_id: 2, field: scraped_at, shape: visit}
        - {noco_record_id: 3, field: a dropped column, shape: hidden}
        - {noco_record_id: 3, field: phone, shape: visit}
        - {noco_record_id: 3, field: scraped_at, shape: visit}
