models:
  - name: int_objects_to_match
    description: One row for each object that is a business today, with the keys that ranks 3 to 8 compare.
    data_tests:
      - grain:
          arguments:
            columns: [osm_type, osm_id]
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: country
        description: "{{ doc('country') }}"
      - name: name_key
        description: "{{ doc('name_key') }}"
      - name: site_keys
        description: "{{ doc('site_keys') }}"
      - name: phone_keys
        description: "{{ doc('phone_keys') }}"
      - name: address_key
        description: "{{ doc('address_key') }}"
      - name: city_key
        description: "{{ doc('city_key') }}"
      - name: postcode_key
        description: "{{ doc('postcode_key') }}"
      - name: category_group
        description: "{{ doc('category_group') }}"
      - name: name_keys
        description: "{{ doc('name_keys') }}"
      - name: old_name_keys
        description: "{{ doc('old_name_keys') }}"
      - name: loose_name_keys
        description: "{{ doc('loose_name_keys') }}"
      - name: lat
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
      - name: is_chain
        description: "{{ doc('matching_is_chain') }}"
      - name: website
        description: "{{ doc('matching_website') }}"
