models:
  - name: int_remaps_open
    description: >
      One row for each mapped object whose possible successor waits for a person. Its lead is not deleted meanwhile.
    data_tests:
      - grain:
          arguments:
            columns: [osm_type, osm_id]
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
