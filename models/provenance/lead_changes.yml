models:
  - name: lead_changes
    description: >
      One row for each change to one of the region's leads that the ledger holds: our own writes, and the log of others'.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, origin, entry]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: entry
        description: "Its row in `ledger.write_journal` or `ledger.lead_change`."
      - name: origin
        description: "`journal` for our own, or how it was found: `audit`, `snapshot` or `removed`."
      - name: seen_at
        description: "When the ledger learnt of it."
      - name: changed_by
        description: "The NocoDB user. Null for a script's SQL."
      - name: changed_at
        description: "When it was made, in UTC. Null for a script's SQL."
      - name: previous_by
        description: "The row's `updated_by` before."
      - name: previous_at
        description: "The row's `updated_at` before."
      - name: fields
        description: "The columns that changed. Null if they are not known, and where we added the row."
      - name: old_values
        description: "Their values before, as far as they are kept."
      - name: new_values
        description: "Their values after."
      - name: old_meta
        description: "Row meta from before the change."
      - name: new_meta
        description: "Row meta from after it."

unit_tests:
  - name: what_our_journal_explains_is_ours
    description: Entry 1 is our own refresh, as format 1 logged it. Entry 2 has another field.
    model: lead_changes
    given:
      - {input: ref('region_leads'), rows: [{noco_record_id: 1, belongs_elsewhere: false}]}
      - input: source('ledger', 'write_journal')
        rows:
          - {id: 8, action_id: 1, noco_record_id: 1, event: intent}
          - {id: 9, action_id: 1, noco_record_id: 1, event: applied, record_json: {updated_by: us, updated_at: "2026-02-01"}}
      - {input: "source('ledger', 'action')", rows: [{id: 1, kind: refresh, values_after: {phone: "2"}}]}
      - input: source('ledger', 'lead_change')
        rows:
          - &logged
            {id: 1, noco_record_id: 1, origin: audit, changed_by: us, changed_at: "2026-02-01", changed_fields: [nc_row_meta, phone]}
          - {<<: *logged, id: 2, changed_fields: [nc_row_meta, city]}
    expect:
      rows: [{origin: journal, entry: 9, fields: [phone]}, {origin: audit, entry: 2, fields: [city]}]

  - name: what_a_column_did_is_no_change_to_a_lead
    description: Entry 1 was logged for a column's default. Entry 9 is ours, and filled a column that was made anew.
    model: lead_changes
    given:
      - {input: ref('region_leads'), rows: [{noco_record_id: 1, belongs_elsewhere: false}]}
      - input: source('ledger', 'write_journal')
        rows:
          - {id: 8, action_id: 1, noco_record_id: 1, event: intent, record_json: {phone: "1"}}
          - {id: 9, action_id: 1, noco_record_id: 1, event: applied}
      - input: source('ledger', 'action')
        rows: [{id: 1, kind: refresh, values_before: {phone: null}, values_after: {phone: "1"}}]
      - input: source('ledger', 'lead_change')
        rows:
          - &default {id: 1, noco_record_id: 1, changed_fields: [city, extra_json], old_values: {}, is_column_change: true}
          - {<<: *default, id: 2, is_column_change: null}
    expect:
      rows:
        - {entry: 9, fields: [phone], old_values: {phone: "1"}}
        - {entry: 1, fields: [city], old_values: {}}
        - {entry: 2, fields: [city, extra_json], old_values: {}}
