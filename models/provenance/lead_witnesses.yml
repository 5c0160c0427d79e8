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
  - name: the_audit_speaks_for_the_writes_that_it_has
    description: >
      It has the phone of 1, whose stamp is hidden, but not the city. Only a stamp shows the phone of 2. Nothing explains
      who last updated 3. The phone of 4 was written within the second of the write before,
      so `updated_at` stood still.
    model: lead_witnesses
    given:
      - {input: ref('lead_evidence'), rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 3}]}
      - input: ref('lead_sightings')
        rows:
          - &first
            noco_record_id: 1
            seen_at: -infinity
            seen_until: infinity
            row_then: {updated_by: ann, updated_at: "2026-02-01", phone: "2"}
          - {<<: *first, noco_record_id: 2}
          - {<<: *first, noco_record_id: 3}
      - input: ref('lead_changes')
        rows:
          - &audited
            noco_record_id: 1
            origin: audit
            changed_by: ann
            changed_at: "2026-02-01"
            seen_at: "2026-02-02"
            fields: [phone]
            old_values: {phone: "1"}
            new_values: {phone: "2"}
          - <<: *audited
            origin: snapshot
            fields: [phone, city, email]
            old_values: {phone: "1", city: Nice, email: null}
            new_values: {phone: "2", city: Monaco, email: ""}
          - {<<: *audited, noco_record_id: 4}
          - {<<: *audited, noco_record_id: 4, origin: snapshot, changed_by: null, changed_at: null, previous_at: "2026-02-01"}
      - input: ref('row_meta_stamps')
        rows:
          - &stamp {noco_record_id: 1, seen_at: -infinity, changed_by: ann, changed_at: "2026-02-01", field: phone, shape: hidden}
          - {<<: *stamp, noco_record_id: 2}
      - &no_mappings {input: "source('ledger', 'noco_lead_mapping')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, witness: audit, field: phone, new_value: "2"}
        - {noco_record_id: 1, witness: snapshot, field: city, new_value: Monaco}
        - {noco_record_id: 2, witness: row_meta, field: phone, new_value: "2"}
        - {noco_record_id: 3, witness: updated_by, field: null, new_value: null}
        - {noco_record_id: 4, witness: audit, field: phone, new_value: "2"}

  - name: a_blank_that_the_audit_left_out_is_a_write
    description: >
      Each visit found the email blank, and filled it. That of 1 is blank again, and the earlier tags of 2 had one, so
      someone cleared both.
    model: lead_witnesses
    given:
      - input: ref('lead_evidence')
        rows: [{noco_record_id: 1, blank_fields: [email]}, {noco_record_id: 2}, {noco_record_id: 3}]
      - input: ref('lead_sightings')
        rows:
          - {<<: *first, row_then: {}}
          - {<<: *first, noco_record_id: 2, seen_at: "2026-02-02", old_values: {email: ""}, row_then: {raw_tags_json: '{"email": "a@b.example"}'}}
          - {<<: *first, noco_record_id: 3, row_then: {}}
      - input: ref('lead_changes')
        rows:
          - &filled {<<: *audited, fields: [email], old_values: {}, new_values: {email: a@b.example}}
          - {<<: *filled, noco_record_id: 2}
          - {<<: *filled, noco_record_id: 3}
      - {input: ref('row_meta_stamps'), rows: []}
      - *no_mappings
    expect:
      rows:
        - {noco_record_id: 1, user_id: ann, new_value: a@b.example}
        - {noco_record_id: 1, user_id: null, new_value: ""}
        - {noco_record_id: 2, user_id: ann, new_value: a@b.example}
        - {noco_record_id: 2, user_id: null, new_value: ""}
        - {noco_record_id: 3, user_id: ann, new_value: a@b.example}
