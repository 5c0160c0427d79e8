seeds:
  - name: coverage_limits
    description: >
      One row for each reason why an OSM lead may not be kept current, with the words that a plan prints for it.
    config:
      column_types: {rule: text, reason: text, remedy: text}
    columns:
      - name: rule
        description: >
          The value of `lead_standings.limited_by`. With ` with old extracts` after it, the row stands in for that
          rule's once an extract is loaded that is older than all such leads.
      - name: reason
        description: What is true of such leads, as a plan prints it.
      - name: remedy
        description: What an operator can do about it.
