models:
  - name: token_blocks
    description: >
      One row for each token, with its block: the objects that have it. A token is a piece of a name, a site, a phone
      or an address. One that too many objects have gets a further row for each place in which it is rare.
    data_tests:
      - grain:
          arguments:
            columns: [token, is_local]
    columns:
      - name: token
        description: The token as a hash, combined with the place's hash in a local row.
      - name: is_local
        description: The block covers one city, postcode, street or grid cell only.
      - name: members
        description: The `object_number` of each object in the block. Null where they are too many.
