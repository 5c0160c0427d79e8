models:
  - name: name_signatures
    description: >
      One row for each name or street that a region has compared, in the forms that ranks 7 and 8 need. It is a cache: a
      region's build adds the rows that are missing.
    data_tests:
      - grain: {arguments: {columns: [name]}}
    columns:
      - name: name
        description: A name key, or the street of an address key.
      - name: name_core
        description: The name without particles and trade words such as cafe. Null if nothing is left.
      - name: name_signature
        description: "{{ doc('matching_name_signature') }}"
      - name: core_signature
        description: "{{ doc('matching_core_signature') }}"
      - name: name_tokens
        description: "{{ doc('matching_name_tokens') }}"
