models:
  - name: int_objects_profiled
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
        description: How many businesses bear this name, this one included, up to 16.
      - name: namesakes_in_city
        description: How many of those are in the same city.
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
      - name: name_key
        description: One of the names, as a key.
      - name: is_main_name
        description: This is the row of the name that the business is listed under. Each has one.
      - name: website
        description: "{{ doc('matching_website') }}"
      - name: is_chain
        description: "{{ doc('matching_is_chain') }}"
      - name: is_former_name
        description: The name is an `old_name`.
