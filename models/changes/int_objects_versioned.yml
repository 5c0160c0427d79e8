models:
  - name: int_objects_versioned
    description: >
      One row for each object that this region has ever seen, with a hash of all that the models read about it. Only
      an object whose hash changed is worked out again.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: object_version
        description: >
          Changes with its spans in any region, its country, its deletions and people's decisions on it. It also
          changes with each extract if the object has a date tag or lies in another region too.
