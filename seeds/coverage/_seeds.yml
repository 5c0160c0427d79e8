seeds:
  - name: coverage_limits
    description: >
      One row for each reason why an OSM lead may not be kept current, with the words that a plan prints for it.
    config:
      column_types: {rule: text, reason: text, remedy: text}
    columns:
      - name: rule
        description: The value of `lead_standings.limited_by`.
      - name: reason
        description: What is true of such leads, as a plan prints it.
      - name: remedy
        description: What an operator can do about it.
