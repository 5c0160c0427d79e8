models:
  - name: int_objects_keyed
    description: >
      One row for each object ever seen in the region, with the keys that matching compares. An object that is gone,
      or has lost its business tags, is described as the business that it last was.
    config: {contract: {enforced: true}}
    data_tests:
      - grain:
          arguments:
            columns: [osm_type, osm_id]
    columns:
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: country
        data_type: text
        description: "{{ doc('country') }}"
      - name: stated_country
        data_type: text
        description: The country by the object's tags or the region's only country, never by its position.
      - name: is_live_business
        data_type: boolean
        description: The object is in the newest extract, and is an open, named business there.
      - name: was_business
        data_type: boolean
        description: The object is a business, or was one in an earlier extract.
      - name: has_brand
        data_type: boolean
        description: The business has a `brand` tag.
      - name: is_building
        data_type: boolean
        description: It has a `building` tag.
      - name: lat
        data_type: double precision
        description: "{{ doc('lat') }}"
      - name: lon
        data_type: double precision
        description: "{{ doc('lon') }}"
      - name: source_fields
        data_type: jsonb
        description: The lead fields that the object's tags give, keyed by column name.
      - name: street_address
        data_type: text
        description: Street and house number as the tags give them.
      - name: websites
        data_type: text
        description: What all of its website tags hold, as one list. A lead gets only the first.
      - name: phones
        data_type: text
        description: What all of its phone tags hold, mobile ones too, as one list.
      - name: name_key
        data_type: text
        description: "{{ doc('name_key') }}"
      - name: site_keys
        data_type: text[]
        description: "{{ doc('site_keys') }}"
      - name: phone_keys
        data_type: text[]
        description: "{{ doc('phone_keys') }}"
      - name: address_key
        data_type: text
        description: "{{ doc('address_key') }}"
      - name: city_key
        data_type: text
        description: "{{ doc('city_key') }}"
      - name: postcode_key
        data_type: text
        description: "{{ doc('postcode_key') }}"
      - name: category_group
        data_type: text
        description: "{{ doc('category_group') }}"
      - name: name_keys
        data_type: text[]
        description: "{{ doc('name_keys') }}"
      - name: old_name_keys
        data_type: text[]
        description: "{{ doc('old_name_keys') }}"
      - name: loose_name_keys
        data_type: text[]
        description: "{{ doc('loose_name_keys') }}"
      - name: is_chain
        data_type: boolean
        description: "{{ doc('matching_is_chain') }}"
      - name: outline_m
        data_type: integer
        description: "{{ doc('matching_outline_m') }}"
      - name: compared_hash
        data_type: text
        description: A hash of the keys and the stated country. Moving the object does not change it.
