models:
  - name: int_examples_evidenced
    description: One row for each lead that stands for a pattern, with its evidence.
    data_tests:
      - grain: {arguments: {columns: [example_id]}}
    columns:
      - name: example_id
        description: "{{ doc('leads_example_id') }}"
      - name: record
        description: "{{ doc('record') }}"
      - name: relationships
        description: "{{ doc('leads_relationships') }}"
