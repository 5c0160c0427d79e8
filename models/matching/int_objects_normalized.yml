models:
  - name: int_objects_normalized
    description: >
      One row for each object ever seen in the region, with all of `int_objects_keyed` that follows from the object
      alone.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: country
        description: "{{ doc('country') }}"
      - name: stated_country
        description: The country by the object's tags or the region's only country, never by its position.
      - name: is_live_business
        description: The object is in the newest extract, and is an open, named business there.
      - name: was_business
        description: The object is a business, or was one in an earlier extract.
      - name: has_brand
        description: The business has a `brand` tag.
      - name: is_building
        description: It has a `building` tag.
      - name: lat
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
      - name: source_fields
        description: The lead fields that the object's tags give, keyed by column name.
      - name: street_address
        description: Street and house number as the tags give them.
      - name: websites
        description: What all of its website tags hold, as one list. A lead gets only the first.
      - name: phones
        description: What all of its phone tags hold, mobile ones too, as one list.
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
      - name: outline_m
        description: "{{ doc('matching_outline_m') }}"
      - name: compared_hash
        description: A hash of the keys and the stated country. Moving the object does not change it.
