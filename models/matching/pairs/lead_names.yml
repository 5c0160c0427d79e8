models:
  - name: lead_names
    description: >
      One row for each lead that has no pair at ranks 3 to 6 and each spelling of its name, with what ranks 7 and 8
      compare. A lead without a name has one row, if it has a phone or site.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, name_key]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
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
      - name: likely_lat
        description: >
          For a lead without a position, the centre of the objects that have its address, street or postcode. It tells a
          chain's branches apart, and never counts as the lead's own position.
      - name: likely_lon
        description: The longitude of that centre.
      - name: radius_m
        description: How many metres from that centre the lead may be.

unit_tests:
  - name: a_lead_without_a_position_is_placed_on_its_street
    description: Lead 2 has a position of its own, and 3 is settled at ranks 3 to 6.
    model: lead_names
    given:
      - input: ref('leads_to_match')
        rows:
          - &lead {noco_record_id: 1, name_key: rosa, city_key: nice, address_key: ruebasse|9|}
          - {<<: *lead, noco_record_id: 2, lat: 44, lon: 7}
          - {<<: *lead, noco_record_id: 3}
      - input: ref('object_names')
        rows:
          - &object {is_main_name: true, city_key: nice, street: ruebasse, lat: 43.5, lon: 7}
          - {<<: *object, lat: 43.502}
          - {<<: *object, street: ruehaute, lat: 43.6}
      - {input: ref('exact_pairs'), rows: [{noco_record_id: 3, is_best: true}, {noco_record_id: 1, is_best: false}]}
      - {input: ref('name_signatures'), rows: []}
    expect:
      rows: [{noco_record_id: 1, likely_lat: 43.501}, {noco_record_id: 2, likely_lat: null}]
