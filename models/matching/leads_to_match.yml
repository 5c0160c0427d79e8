models:
  - name: leads_to_match
    description: >
      One row for each lead that ranks 3 to 8 compare: one that its own id does not settle, and one that ranks 3 to 6
      adopted earlier, to tell whether they still would.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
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
      - name: lat
        description: The lead's own latitude, or else that of the object that it was last mapped to.
      - name: lon
        description: The lead's own longitude, or else that of the object that it was last mapped to.
      - name: website
        description: "{{ doc('matching_website') }}"

unit_tests:
  - name: an_earlier_mapping_lends_its_position_unless_withdrawn
    model: leads_to_match
    given:
      - input: ref('stg_mappings')
        rows:
          - {mapping_id: 1, noco_record_id: 1, osm_type: node, osm_id: 1, ended_reason: replaced}
          - {mapping_id: 2, noco_record_id: 2, osm_type: node, osm_id: 1, ended_reason: withdrawn}
      - {input: ref('region_objects'), rows: [{osm_type: node, osm_id: 1, lat: 43.5}]}
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, is_trashed: false, belongs_elsewhere: false}
          - {noco_record_id: 2, is_trashed: false, belongs_elsewhere: false}
      - {input: ref('standing_duplicates'), rows: []}
      - {input: ref('barred_pairs'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, lat: 43.5}
        - {noco_record_id: 2, lat: null}
