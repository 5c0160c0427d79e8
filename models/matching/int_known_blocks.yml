models:
  - name: int_known_blocks
    description: One row for each known business and each block in which it looks for itself under another id.
    data_tests:
      - grain: {arguments: {columns: [known_id, block]}}
    columns:
      - name: known_id
        description: "{{ doc('matching_known_id') }}"
      - name: is_cell
        description: The block is a word in a grid cell, and not a site, a phone or an address.
      - name: block
        description: The block as a hash.
