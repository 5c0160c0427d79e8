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

  - name: non_trades
    description: >
      One row for each business key that has values which are no trade, such as `leisure=garden`. Such a tag often
      stays behind when a business ends. It keeps none alive, and never becomes a lead's category.
    config:
      column_types: {key: text, tag_values: text}
    data_tests:
      - grain: {arguments: {columns: [key]}}
    columns:
      - name: key
        description: A key of the seed `business_keys`.
      - name: tag_values
        description: The values, separated by `|`.

  - name: name_tags
    description: The tags that name a business which has no `name`. `load osm` keeps objects by them too.
    config:
      column_types: {position: integer, keys: text}
    data_tests:
      - grain: {arguments: {columns: [position]}}
    columns:
      - name: position
        description: The lowest that an object has gives its name.
      - name: keys
        description: The tag keys, separated by `|`. Of several, the first in the alphabet is taken.

  - name: common_names
    description: >
      Words that make no business's name, one or two in a row, for the function `name_fault`. One row for each kind
      and language.
    config:
      column_types: {kind: text, language: text, words: text}
    data_tests:
      - grain: {arguments: {columns: [kind, language]}}
    columns:
      - name: kind
        description: >
          A `trade` such as "restaurant", a `unit` such as "villa", which a number follows, a `staff` canteen, or a
          `filler` such as "my", which adds nothing to those.
      - name: language
        description: Only for the reader.
      - name: words
        description: The words, separated by `|`.
