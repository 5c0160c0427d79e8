seeds:
  - name: place_kinds
    description: >
      One row for each value of the tag `place` that can name a lead's city or area where no boundary does.
      `load osm` looks for the nearest of each kind, so a new kind or reach needs a new load.
    config:
      column_types: {place: text, field: text, reach_m: integer, priority: integer}
    data_tests:
      - grain: {arguments: {columns: [place]}}
    columns:
      - name: place
        description: The tag's value, such as `village`.
      - name: field
        description: The field that it fills, `city` or `area`.
      - name: reach_m
        description: How many metres from its centre such a place still counts.
      - name: priority
        description: The lowest number within reach wins, and among equals the nearest.
