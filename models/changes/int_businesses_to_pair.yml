models:
  - name: int_businesses_to_pair
    description: One row for each known business that shares a block with a changed object. A full build has none.
    data_tests:
      - grain: {arguments: {columns: [known_id]}}
    columns:
      - name: known_id
        description: "{{ doc('matching_known_id') }}"
