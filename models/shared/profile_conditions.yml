models:
  - name: profile_conditions
    description: One row for each profile rule and each tag value that it lists.
    data_tests:
      - grain: {arguments: {columns: [profile_id, rule_id, tag_value]}}
    columns:
      - name: profile_id
        description: "{{ doc('profile_id') }}"
      - name: rule_id
        description: The rule's name within its profile.
      - name: effect
        description: One of `include`, `exclude` and `review`.
      - name: tag_key
        description: The tag key that the rule looks at.
      - name: tag_value
        description: One value that meets the rule, in lower case. `*` is any value but a blank or `no`.
      - name: priority
        description: Of several rules that take an object, the lowest gives the taxonomy. 100 if the cell is empty.
      - name: has_taxonomy
        description: >
          The rule fills the taxonomy columns, so it takes objects itself and does not only question or exclude
          them.
      - name: requirements
        description: >
          The `requires` cell as a JSON array of conditions, each with `keys` and `values`. Null if the cell is
          empty.
      - name: required_keys
        description: Every tag key that `requires` names.
