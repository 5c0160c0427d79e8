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

  - name: admin_levels
    description: Which `admin_level` of a boundary is the town, and which the state, in each country.
    config:
      column_types: {countries: text, town_levels: text, state_levels: text, name_tag: text}
    data_tests:
      - grain: {arguments: {columns: [countries]}}
    columns:
      - name: countries
        description: ISO codes, separated by `|`. `*` stands for all that are not listed.
      - name: town_levels
        description: >
          The levels, best first and separated by `|`. Of several, one that bears a nearby place's name comes first.
          Empty where no level is named as its town, so that the nearest place serves.
      - name: state_levels
        description: The levels, best first and separated by `|`.
      - name: name_tag
        description: "`name:en` where addresses are written in English, else `name`, which also serves where that is missing."
