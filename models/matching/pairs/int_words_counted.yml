models:
  - name: int_words_counted
    description: >
      One row for each telling word that several businesses' names have, in the region or in an area of about a large
      town. A word without a row has the rarity 1.
    data_tests:
      - grain:
          arguments:
            columns: [word, is_local]
    columns:
      - name: word
        description: The word as a hash, combined with the area's hash in a local row.
      - name: is_local
        description: The row counts one area only.
      - name: rarity
        description: 1 for a word of one name, and an eighth less for each doubling, down to 0.
