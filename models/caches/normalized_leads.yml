models:
  - name: normalized_leads
    description: >
      One row for each lead, trashed ones too, with the keys that matching compares. A lead is normalised once, when
      a load brings it in or changes it. A blank value has a null key, or an empty array.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: loaded_in
        data_type: bigint
        description: The `load noco` that last changed the lead.
      - name: is_trashed
        data_type: boolean
        description: The lead is in NocoDB's trash.
      - name: is_osm_source
        data_type: boolean
        description: The `source` column is exactly `OSM`.
      - name: created_at
        data_type: timestamp
        description: When the lead was created in NocoDB.
      - name: column_osm_type
        data_type: text
        description: The type in the `osm_type` column. Null if it is blank or nonsense.
      - name: column_osm_id
        data_type: bigint
        description: The number in the `osm_id` column. Null if it is blank or nonsense.
      - name: url_osm_type
        data_type: text
        description: The type that `osm_url` names. Null if it names no object.
      - name: url_osm_id
        data_type: bigint
        description: The number that `osm_url` names. Null if it names no object.
      - name: osm_type
        data_type: text
        description: The type of the object that the row claims to be, by its URL, or else by both of its columns.
      - name: osm_id
        data_type: bigint
        description: The number of that object. Null if the row claims none.
      - name: identity_conflict
        data_type: boolean
        description: The type or id column disagrees with the URL.
      - name: country
        data_type: text
        description: >
          ISO code from the first of `lead_country`, `country_code`, `country` and `country_name` that gives one.
      - name: name_key
        data_type: text
        description: >
          The name in lower case, without accents, punctuation and filler words. A lead without a name has that of the
          brand in `raw_tags_json`.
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
      - name: lat
        data_type: double precision
        description: Latitude in degrees, from `maps_link` or `raw_json`. Null if neither has one.
      - name: lon
        data_type: double precision
        description: Longitude in degrees, from the same place as `lat`.
      - name: website
        data_type: text
        description: "{{ doc('matching_website') }}"
      - name: problems
        data_type: text[]
        description: >
          What is wrong with the row, sorted, from `broken_raw_json`, `broken_raw_tags_json`, `nonsense_osm_id`,
          `nonsense_osm_type`, `nonsense_osm_url` and `oversized_value`.
      - name: workflow_count
        data_type: integer
        description: How many workflow columns hold a value.
      - name: is_updated
        data_type: boolean
        description: The row bears a trace of some update.
      - name: downstream_keys
        data_type: bigint[]
        description: Its id, sites and email addresses as hashes, by which a downstream table may know it.
      - name: compared_hash
        data_type: text
        description: Changes when, and only when, the claimed identity, a key or the position changes.
