models:
  - name: lead_sightings
    description: >
      One row for each state in which an updated lead was seen: the first, and one after each change that a snapshot or
      our journal shows. A write is judged by the row of its own time, so that no later one changes its class.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, seen_at]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: seen_at
        description: "When it was seen so; `-infinity` for the first state."
      - name: seen_until
        description: "When the next state was seen; `infinity` for the last."
      - name: row_then
        description: "The row's values at that time, by column name."
      - name: old_values
        description: "What the change that led to it replaced."
      - name: row_meta_now
        description: "With the first state, today's row meta."

unit_tests:
  - name: an_earlier_state_is_todays_row_with_later_changes_taken_back
    description: Nobody has updated lead 2.
    model: lead_sightings
    given:
      - input: ref('region_leads')
        rows: [{noco_record_id: 1, is_updated: true, belongs_elsewhere: false}, {noco_record_id: 2, is_updated: false}]
      - input: ref('stg_leads')
        rows: [{noco_record_id: 1, record: {phone: "3", city: Nice}}, {noco_record_id: 2, record: {}}]
      - input: ref('lead_changes')
        rows:
          - {noco_record_id: 1, origin: snapshot, seen_at: "2026-01-01", fields: [phone], old_values: {phone: "1"}}
          - {noco_record_id: 1, origin: journal, seen_at: "2026-02-01", fields: [phone, city], old_values: {phone: "2", city: null}}
    expect:
      rows: [{row_then: {phone: "1"}}, {row_then: {phone: "2"}}, {row_then: {phone: "3", city: Nice}}]
