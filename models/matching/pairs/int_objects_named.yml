models:
  - name: int_objects_named
    description: One row for each of today's businesses and each of its names, with how many others bear that name.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id, name]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: name
        description: One of the names, as a key.
      - name: namesakes
        description: How many businesses bear this name, this one included, up to 16.
      - name: namesakes_in_city
        description: How many of those are in the same city.

unit_tests:
  - name: namesakes_are_counted_as_far_as_the_score_tells_them_apart
    model: int_objects_named
    overrides:
      macros: {most_namesakes: 2}
    given:
      - input: ref('int_objects_to_match')
        rows:
          - &tea {osm_type: node, osm_id: 1, name_key: tea, name_keys: "{tea}", city_key: nice}
          - {<<: *tea, osm_id: 2}
          - {<<: *tea, osm_id: 3, city_key: menton}
    expect:
      rows:
        - {osm_id: 1, namesakes: 2, namesakes_in_city: 2}
        - {osm_id: 2, namesakes: 2, namesakes_in_city: 2}
        - {osm_id: 3, namesakes: 2, namesakes_in_city: 1}
