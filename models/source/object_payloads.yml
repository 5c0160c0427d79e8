models:
  - name: object_payloads
    description: >
      One row for each row of `region_objects`, with its tags and the values that they give a lead. It is a view, so the
      tags are stored once.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: osm_version
        description: The object's version in OpenStreetMap. Null if the extract gave none.
      - name: tags_hash
        description: "{{ doc('tags_hash') }}"
      - name: payload_key
        description: "{{ doc('payload_key') }}"
      - name: payload_lat
        description: The latitude of the newest version.
      - name: payload_lon
        description: The longitude of the newest version.
      - name: payload_seen_at
        description: The date of the extract in which the newest version was last seen.
      - name: payload_snapshot_id
        description: "{{ doc('payload_snapshot_id') }}"
      - name: first_seen_at
        description: "{{ doc('source_first_seen_at') }}"
      - name: last_seen_at
        description: "{{ doc('source_last_seen_at') }}"
      - name: last_seen_snapshot_id
        description: "{{ doc('source_last_seen_snapshot_id') }}"
      - name: is_live
        description: The region's newest complete extract holds the object, and no planet change has deleted it since.
      - name: deleted_at
        description: "{{ doc('source_deleted_at') }}"
      - name: lifecycle
        description: "{{ doc('source_lifecycle') }}"
      - name: has_trade
        description: "{{ doc('source_has_trade') }}"
      - name: is_closed
        description: The newest tags say that the business has ended, and none speaks against it.
      - name: is_business
        description: >
          The newest payload is named and not closed, and has a business key or is taken by a rule of any profile.
      - name: business_tags_hash
        description: The tags of the last version in which it was a business. Null if it never was one.
      - name: business_seen_at
        description: When it was last seen as a business. Null if it never was one.
      - name: business_payload_key
        description: >
          The row of `payload_keys` that it is compared by: that of its last version as a business, else of its newest.
      - name: lat
        description: The latitude of its last version as a business, else of its newest.
      - name: lon
        description: The longitude of that version.
      - name: country
        description: "{{ doc('country') }}"
      - name: stated_country
        description: The country by the object's tags or the region's only country, never by its position.
      - name: is_live_business
        description: The object is in the newest extract, and is an open, named business there.
      - name: was_business
        description: The object is a business, or was one in an earlier extract.
      - name: is_chain
        description: "{{ doc('matching_is_chain') }}"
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
      - name: website
        description: "{{ doc('matching_website') }}"
      - name: outline_m
        description: "{{ doc('matching_outline_m') }}"
      - name: compared_hash
        description: A hash of the keys and the stated country. Moving the object does not change it.
      - name: is_outside_area
        description: "{{ doc('source_is_outside_area') }}"
      - name: tags
        description: "{{ doc('tags') }}"
      - name: why_no_business
        description: "{{ doc('why_no_business') }}"
      - name: placed_values
        description: "{{ doc('placed_values') }}"
      - name: business_tags
        description: The tags of the last payload in which it was a business. Null if it never was one.
      - name: address
        description: "{{ doc('source_value') }}"
      - name: area
        description: "{{ doc('source_value') }}"
      - name: business_status
        description: "{{ doc('source_value') }}"
      - name: category
        description: "{{ doc('source_value') }}"
      - name: city
        description: "{{ doc('source_value') }}"
      - name: email
        description: "{{ doc('source_value') }}"
      - name: lead_country
        description: "{{ doc('source_value') }}"
      - name: name
        description: "{{ doc('source_value') }}"
      - name: phone
        description: "{{ doc('source_value') }}"
      - name: postcode
        description: "{{ doc('source_value') }}"
      - name: state_region
        description: "{{ doc('source_value') }}"
      - name: subcategory
        description: "{{ doc('source_value') }}"
