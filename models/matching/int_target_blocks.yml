models:
  - name: int_target_blocks
    description: One row for each of today's businesses and each block in which a known one may find it.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id, block]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: is_cell
        description: The block is a word in a grid cell, and not a site, a phone or an address.
      - name: block
        description: The block as a hash.
