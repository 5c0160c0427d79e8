seeds:
  - name: junk_signs
    description: One row for each thing that makes a lead's new name suspicious, if the old one had less of it.
    config:
      column_types: {sign: text, in_any_text: boolean, pattern: text}
    columns:
      - name: sign
        description: What the reviewer is told that the name gains.
        data_tests: [unique]
      - name: in_any_text
        description: Whether it also counts in an address, a town or a category, and in a new business's name.
      - name: pattern
        description: A regular expression that finds it. It ignores the case of A to Z, unless it begins with `(?c)`.
