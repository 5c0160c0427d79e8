models:
  - name: withheld_values
    description: One row for each field of a lead for which OSM has another value, which osmleads may not write.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id, field]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: region
        data_type: text
        description: The region whose last plan found it.
      - name: name
        data_type: text
        description: The lead's `name`.
      - name: field
        data_type: text
        description: The column of the lead table.
      - name: lead_value
        data_type: text
        description: What the lead holds.
      - name: osm_value
        data_type: text
        description: What OSM says.
      - name: reason
        data_type: text
        description: Why it is not written, as a code such as `person_wrote`.
      - name: explanation
        data_type: text
        description: The same in words.

unit_tests:
  - name: a_value_is_listed_while_the_lead_holds_what_the_plan_saw
    description: Someone has changed the phone of 2 since, and 3 was parted from its object.
    model: withheld_values
    given:
      - input: source('ledger', 'withheld_value')
        rows:
          - &withheld {noco_record_id: 1, field: phone, lead_value: "", osm_value: "2"}
          - {<<: *withheld, noco_record_id: 2}
          - {<<: *withheld, noco_record_id: 3}
      - {input: "source('ledger', 'mapping_in_force')", rows: [{noco_record_id: 1}, {noco_record_id: 2}]}
      - {input: "source('raw', 'lead')", rows: [{id: 1}, {id: 2, phone: "2"}, {id: 3}]}
    expect:
      rows: [{noco_record_id: 1, osm_value: "2"}]
