models:
  - name: int_leads_to_compare
    description: >
      One row for each lead that is paired with a changed object, or whose pairs have a word that became rarer or more
      common. A full build has none.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
