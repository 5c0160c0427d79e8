models:
  - name: leads_gone_but_kept
    description: One row for each lead that is still in the table though OSM says that its business is gone.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: region
        data_type: text
        description: >
          The region that speaks for the lead. That is the one with its object, and else the first by name that
          inspects it.
      - name: name
        data_type: text
        description: The lead's `name`.
      - name: category
        data_type: text
        description: The lead's `category`.
      - name: city
        data_type: text
        description: The lead's `city`.
      - name: gone_reason
        data_type: text
        description: Why OSM says so.
      - name: kept_because
        data_type: text
        description: Why a lead whose business is gone is still in the table.

unit_tests:
  - name: only_a_gone_lead_is_listed
    model: leads_gone_but_kept
    given:
      - input: ref('lead_status')
        rows: [{noco_record_id: 1, gone_reason: it is confirmed to be off the map}, {noco_record_id: 2}]
      - input: source('ledger', 'lead_standing')
        rows: [{noco_record_id: 1, kept_because: edited}, {noco_record_id: 2}]
    expect:
      rows: [{noco_record_id: 1, kept_because: edited}]
