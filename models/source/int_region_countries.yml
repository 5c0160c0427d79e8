models:
  - name: int_region_countries
    description: One row for each build, with the region's countries.
    data_tests:
      - grain: {arguments: {columns: [countries]}}
    columns:
      - name: countries
        description: >
          ISO codes from the settings, else as the last load found them. The leads of these countries are compared.
      - name: only_country
        description: >
          The country of an object of which nothing else is known. Null unless the settings name exactly one, or the
          last load found exactly one and no load has yet looked for boundaries.
