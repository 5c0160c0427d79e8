seeds:
  - name: business_keys
    description: One row a tag key that makes a named object a business. The lowest position gives its category.
    config:
      column_types: {key: text, position: integer}
    columns:
      - name: key
        data_tests: [unique]
