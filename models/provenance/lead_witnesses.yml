models:
  - name: lead_witnesses
    description: >
      One row for each field of each write that a witness shows, with the write's shape and the row's tags of that time.
      Where two witnesses show one write, the one that knows more speaks.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, witness, entry, seen_at, written_at, user_id, field]
            nullable: [written_at, user_id, field]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: witness
        description: "{{ doc('leads_witness') }}"
      - name: entry
        description: "{{ doc('leads_entry') }}"
      - name: user_id
        description: The NocoDB user. Null for a script's SQL.
      - name: written_at
        description: "{{ doc('leads_written_at') }}"
      - name: seen_at
        description: "{{ doc('leads_seen_at') }}"
      - name: shape
        description: "{{ doc('leads_shape') }}"
      - name: field
        description: "{{ doc('leads_written_field') }}"
      - name: is_changed
        description: "{{ doc('leads_is_changed') }}"
      - name: old_value
        description: "{{ doc('leads_old_value') }}"
      - name: new_value
        description: "{{ doc('leads_new_value') }}"
      - name: row_tags
        description: For a value that OSM gives, the row's `raw_tags_json` when the write was seen.
      - name: earlier_tags
        description: The same before that. Null if the first snapshot showed the write.

unit_tests:
  - name: a_stamp_keeps_the_shape_and_value_that_it_was_first_seen_with
    description: >
      The phone of 1 was stamped after the last visit, and a later visit does not hide that. That of 2 was hidden when
      it was first seen, and that of 3 came with its visit. The column `gone` has been dropped.
    model: lead_witnesses
    given:
      - input: ref('lead_evidence')
        rows: &updated [{noco_record_id: 1, is_updated: true}, {noco_record_id: 2, is_updated: true}, {noco_record_id: 3, is_updated: true}]
      - input: ref('stg_leads')
        rows:
          - noco_record_id: 1
            record: &row
              phone: "2"
              updated_by: ann
              nc_row_meta:
                p: &february {modifiedBy: ann, modifiedTime: "2026-02-01"}
                s: &march {modifiedBy: ann, modifiedTime: "2026-03-01"}
          - {noco_record_id: 2, record: *row}
          - {noco_record_id: 3, record: {<<: *row, nc_row_meta: {p: *march, s: *march, gone: *february}}}
      - input: source('ledger', 'lead_change')
        rows:
          - id: 1
            noco_record_id: 1
            origin: snapshot
            recorded_at: "2026-03-02"
            changed_fields: []
            old_values: {nc_row_meta: {s: {modifiedBy: ann, modifiedTime: "2026-01-01"}}}
            new_values: {nc_row_meta: {s: *march}}
      - &columns
        input: source('raw', 'noco_column')
        rows: [{column_id: p, column_name: phone}, {column_id: s, column_name: scraped_at}]
      - &no_journal {input: "source('ledger', 'write_journal')", rows: []}
      - &no_actions {input: "source('ledger', 'action')", rows: []}
      - &no_mappings {input: "source('ledger', 'noco_lead_mapping')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, field: scraped_at, shape: visit, new_value: ""}
        - {noco_record_id: 1, field: phone, shape: edit, new_value: "2"}
        - {noco_record_id: 1, field: scraped_at, shape: visit, new_value: ""}
        - {noco_record_id: 2, field: phone, shape: hidden, new_value: "2"}
        - {noco_record_id: 2, field: scraped_at, shape: visit, new_value: ""}
        - {noco_record_id: 3, field: a dropped column, shape: hidden, new_value: ""}
        - {noco_record_id: 3, field: phone, shape: visit, new_value: "2"}
        - {noco_record_id: 3, field: scraped_at, shape: visit, new_value: ""}

  - name: the_audit_speaks_for_a_difference_that_it_explains
    description: The audit has the phone of 1, but not its city. Nothing explains who last updated 2, and nobody updated 3.
    model: lead_witnesses
    given:
      - {input: ref('lead_evidence'), rows: *updated}
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, record: &stamped {updated_by: ann, updated_at: "2026-02-01"}}
          - {noco_record_id: 2, record: *stamped}
          - {noco_record_id: 3, record: {}}
      - input: source('ledger', 'lead_change')
        rows:
          - &audited
            id: 1
            noco_record_id: 1
            origin: audit
            changed_by: ann
            changed_at: "2026-02-01"
            recorded_at: "2026-02-02"
            changed_fields: [phone]
            old_values: {phone: "1"}
            new_values: {phone: "2"}
          - <<: *audited
            id: 2
            origin: snapshot
            changed_fields: [phone, city, email]
            old_values: {phone: "1", city: Nice, email: null}
            new_values: {phone: "2", city: Monaco, email: ""}
      - *columns
      - *no_journal
      - *no_actions
      - *no_mappings
    expect:
      rows:
        - {noco_record_id: 1, witness: audit, field: phone}
        - {noco_record_id: 1, witness: snapshot, field: city}
        - {noco_record_id: 2, witness: updated_by, field: null}

  - name: a_blank_that_the_audit_left_out_is_a_write
    description: >
      Each visit found the email blank, and filled it. That of 1 is blank again, and the earlier tags of 2 had one, so
      someone cleared both.
    model: lead_witnesses
    given:
      - input: ref('lead_evidence')
        rows: [{noco_record_id: 1, blank_fields: [email]}, {noco_record_id: 2}, {noco_record_id: 3}]
      - input: ref('stg_leads')
        rows:
          - {noco_record_id: 1, record: {}}
          - {noco_record_id: 2, record: {raw_tags_json: '{"email": "a@b.example"}'}}
          - {noco_record_id: 3, record: {}}
      - input: source('ledger', 'lead_change')
        rows:
          - &filled {<<: *audited, changed_fields: [email], old_values: {}, new_values: {email: a@b.example}}
          - {<<: *filled, id: 2, noco_record_id: 2}
          - {<<: *filled, id: 3, noco_record_id: 3}
      - *columns
      - *no_journal
      - *no_actions
      - *no_mappings
    expect:
      rows:
        - {noco_record_id: 1, user_id: ann, new_value: a@b.example}
        - {noco_record_id: 1, user_id: null, new_value: ""}
        - {noco_record_id: 2, user_id: ann, new_value: a@b.example}
        - {noco_record_id: 2, user_id: null, new_value: ""}
        - {noco_record_id: 3, user_id: ann, new_value: a@b.example}
