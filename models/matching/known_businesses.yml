models:
  - name: known_businesses
    description: >
      One row for each description of a named business that has a lead, had one, or was to get one. A mapped lead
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
        description: The business's lead. Null if it never had one.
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

unit_tests:
  - name: a_business_without_a_lead_is_known_as_wanted_gone_or_rejected
    description: >
      No profile takes node 3. Node 4 lies in another region, and node 5 has got a lead since its rejection. Node 6 lies
      outside the area.
    model: known_businesses
    given:
      - input: ref('region_objects')
        rows:
          - &live {osm_type: node, osm_id: 1, name_key: blue door, was_business: true, is_live_business: true}
          - {<<: *live, osm_id: 2, is_live_business: false}
          - {<<: *live, osm_id: 3}
          - {<<: *live, osm_id: 6, is_live: true}
      - input: ref('profile_eligibility')
        rows: [{osm_type: node, osm_id: 6, rule_evidence_json: {state_inside: active}}]
      - {input: ref('wanted_objects'), rows: [{osm_type: node, osm_id: 1}]}
      - input: source('ledger', 'rejection')
        rows:
          - &declined {kind: create, osm_type: node, osm_id: 4, evidence_json: {keys: {name_key: red door}}}
          - {<<: *declined, osm_id: 5}
      - {input: ref('stg_mappings'), rows: [{osm_type: node, osm_id: 5, active: true}]}
      - {input: ref('lead_mappings'), rows: []}
      - {input: ref('region_leads'), rows: []}
      - {input: ref('proposed_adoptions'), rows: []}
      - {input: "source('ledger', 'osm_source_object')", rows: []}
      - {input: "source('ledger', 'osm_lead_tombstone')", rows: []}
    expect:
      rows:
        - {osm_id: 1, standing: wanted, name_key: blue door}
        - {osm_id: 2, standing: leadless, name_key: blue door}
        - {osm_id: 4, standing: rejected, name_key: red door}
        - {osm_id: 6, standing: wanted, name_key: blue door}
