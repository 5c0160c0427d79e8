models:
  - name: business_identities
    description: >
      One row for each mapped business, with its normalised values. A plan adds new sets of values to
      `ledger.business_identity`.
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
      - name: normalized_name
        data_type: text
        description: "{{ doc('name_key') }}"
      - name: normalized_domain
        data_type: text
        description: The first of the website's domains.
      - name: normalized_phone
        data_type: text
        description: The first of the phone numbers, in international form (E.164).
      - name: normalized_address
        data_type: text
        description: "{{ doc('address_key') }}"
      - name: country
        data_type: text
        description: "{{ doc('country') }}"
      - name: city
        data_type: text
        description: "{{ doc('city_key') }}"
      - name: geohash
        data_type: text
        description: The position as a geohash of seven characters, a cell of about 150 m.
      - name: identity_hash
        data_type: text
        description: A hash of the normalised values.
