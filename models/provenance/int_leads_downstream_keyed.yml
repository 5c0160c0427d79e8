models:
  - name: int_leads_downstream_keyed
    description: One row for each inspected lead, with the keys by which a downstream table may know it.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: key_hashes
        description: Its id, sites and email addresses, as hashes.
