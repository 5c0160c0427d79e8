models:
  - name: int_leads_versioned
    description: >
      One row for each inspected lead, with a hash of all that its assessment reads. Only a lead whose hash changed is
      assessed again.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: is_used_downstream
        description: A downstream table has one of its keys.
      - name: lead_version
        description: >
          Changes with its row, comments, downstream rows, logged changes, writes, mapping, baseline, object and open
          questions, and with each extract while its object is absent.
