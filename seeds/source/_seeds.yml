seeds:
  - name: business_keys
    description: One row for each tag key that makes a named object a business.
    config:
      column_types: {key: text, position: integer}
    data_tests:
      - grain: {arguments: {columns: [key]}}
    columns:
      - name: key
        description: The tag key, such as `shop`.
        data_tests: [unique]
      - name: position
        description: >
          If an object has several of these keys, the one with the lowest position gives its category.

  - name: ended_prefixes
    description: >
      One row for each prefix that mappers put before a business key when the business has ended, as in
      `disused:shop`. The loader keeps such objects, and `is_closed` reads them.
    config:
      column_types: {prefix: text}
    data_tests:
      - grain: {arguments: {columns: [prefix]}}
    columns:
      - name: prefix
        description: The prefix, without its colon.
