models:
  - name: int_leads_to_block
    description: >
      One row for each lead whose pairs must be looked for again: it changed, or shares a token, a spot or a town with
      what did. A full build has none.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
