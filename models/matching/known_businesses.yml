models:
  - name: known_businesses
    description: >
      One row for each description of a named business that has a lead, had one, or is about to get one. A mapped lead
      that says more than its object has a row for each of the two.
    data_tests:
      - grain:
          arguments:
            columns: [known_id, name_key, site_keys, phone_keys, address_key, city_key, postcode_key, category_group]
            nullable: [site_keys, phone_keys, address_key, city_key, postcode_key, category_group]
    columns:
      - name: known_id
        description: "{{ doc('matching_known_id') }}"
      - name: standing
        description: "{{ doc('matching_standing') }}"
      - name: noco_record_id
        description: The business's lead. Null for a wanted business.
      - name: tombstone_id
        description: "{{ doc('matching_tombstone_id') }}"
      - name: osm_type
        description: The type of the business's object. Null for a tombstone.
      - name: osm_id
        description: The number of the business's object. Null for a tombstone.
      - name: is_chain
        description: "{{ doc('matching_is_chain') }}"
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
        description: All present names, `name_key` first, and their spellings in Latin letters.
      - name: old_name_keys
        description: "{{ doc('old_name_keys') }}"
      - name: outline_m
        description: "{{ doc('matching_outline_m') }}"
      - name: lat
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
