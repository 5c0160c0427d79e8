models:
  - name: int_leads_normalized
    description: >
      One row a lead, trashed ones too, with the keys that matching compares. A lead is normalised once, when
      a load brings it in or changes it. A unique index holds the grain. A blank value has a null key, or an
      empty array.
    columns:
      - name: noco_record_id
        description: The lead's Id.
      - name: loaded_in
        description: The load that last changed the lead.
      - name: has_foreign_ids
        description: The row has an id or link of Google's or Foursquare's.
      - name: osm_type
        description: With osm_id, the object that the row claims to be. Its URL says, or else both of its columns.
      - name: identity_conflict
        description: The type or id column disagrees with the URL.
      - name: country
        description: ISO code from the first of lead_country, country_code, country and country_name that gives one.
      - name: name_key
        description: From the name, or from the brand in raw_tags_json where there is no name.
      - name: lat
        description: With lon, from maps_link or raw_json.
      - name: problems
        description: >
          Sorted, from broken_raw_json, broken_raw_tags_json, nonsense_osm_id, nonsense_osm_type,
          nonsense_osm_url and oversized_value.
      - name: compared_hash
        description: Changes when, and only when, the claimed identity, a key or the position changes.
