models:
  - name: int_adoptions_evidenced
    description: One row for each adoption that this build makes, with the evidence that the ledger keeps.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: evidence_json
        data_type: jsonb
        description: Both sides as they read and as they were compared.
