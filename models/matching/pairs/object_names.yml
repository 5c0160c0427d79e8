models:
  - name: object_names
    description: One row for each of today's businesses and each of its names, with what ranks 7 and 8 compare.
    data_tests:
      - grain:
          arguments:
            columns: [osm_type, osm_id, name_key]
    columns:
      - name: object_number
        description: "{{ doc('matching_object_number') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: namesakes
        description: How many businesses bear this name, this one included.
      - name: namesakes_in_city
        description: How many of those are in the same city.
      - name: is_chain
        description: "{{ doc('matching_is_chain') }}"
      - name: is_former_name
        description: The name is an `old_name`.
      - name: name_key
        description: One of the names, as a key.
      - name: is_main_name
        description: This is the row of the name that the business is listed under. Each has one.
      - name: country
        description: "{{ doc('country') }}"
      - name: city_key
        description: "{{ doc('city_key') }}"
      - name: postcode_key
        description: "{{ doc('postcode_key') }}"
      - name: category_group
        description: "{{ doc('category_group') }}"
      - name: site_keys
        description: "{{ doc('site_keys') }}"
      - name: phone_keys
        description: "{{ doc('phone_keys') }}"
      - name: lat
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
      - name: website
        description: "{{ doc('matching_website') }}"
      - name: name_letters
        description: "{{ doc('matching_name_letters') }}"
      - name: core_words
        description: "{{ doc('matching_core_words') }}"
      - name: street
        description: "{{ doc('matching_street') }}"
      - name: house_number
        description: "{{ doc('matching_house_number') }}"
      - name: unit
        description: "{{ doc('matching_unit') }}"
      - name: name_signature
        description: "{{ doc('matching_name_signature') }}"
      - name: core_signature
        description: "{{ doc('matching_core_signature') }}"
      - name: street_signature
        description: "{{ doc('matching_street_signature') }}"
      - name: name_tokens
        description: "{{ doc('matching_name_tokens') }}"

unit_tests:
  - name: namesakes_are_counted_in_the_region_and_in_each_city
    description: Object 4 was once called Tea, and 5 is no business any more.
    model: object_names
    given:
      - input: ref('region_objects')
        rows:
          - &tea {osm_type: node, osm_id: 1, is_live_business: true, name_key: tea, name_keys: [tea], city_key: nice}
          - {<<: *tea, osm_id: 2}
          - {<<: *tea, osm_id: 3, city_key: menton}
          - {<<: *tea, osm_id: 4, name_key: rosa, name_keys: [rosa], old_name_keys: [tea]}
          - {<<: *tea, osm_id: 5, is_live_business: false}
      - {input: ref('name_signatures'), rows: []}
    expect:
      rows:
        - {osm_id: 1, name_key: tea, namesakes: 4, namesakes_in_city: 3}
        - {osm_id: 2, name_key: tea, namesakes: 4, namesakes_in_city: 3}
        - {osm_id: 3, name_key: tea, namesakes: 4, namesakes_in_city: 1}
        - {osm_id: 4, name_key: tea, namesakes: 4, namesakes_in_city: 3}
        - {osm_id: 4, name_key: rosa, namesakes: 1, namesakes_in_city: 1}
