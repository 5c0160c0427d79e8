models:
  - name: int_leads_read
    description: One row for each lead of `int_leads_listed`, with all of `int_leads_inspected` but its mapping.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: loaded_in
        description: The number of the load that last changed the lead.
      - name: is_trashed
        description: The lead lies in NocoDB's trash.
      - name: source_label
        description: The lead's `source`, which names the scraper that made it.
      - name: is_osm_source
        description: The lead's `source` is exactly `OSM`.
      - name: has_foreign_ids
        description: The lead has an id or a link of Google's or Foursquare's.
      - name: column_osm_type
        description: The type that the lead's `osm_type` column gives.
      - name: column_osm_id
        description: The number that the lead's `osm_id` column gives.
      - name: url_osm_type
        description: The type that the lead's `osm_url` gives.
      - name: url_osm_id
        description: The number that the lead's `osm_url` gives.
      - name: osm_type
        description: The type of the object that the lead names, by its URL or else by both of its columns.
      - name: osm_id
        description: The number of the object that the lead names.
      - name: identity_conflict
        description: The type or id column disagrees with the URL.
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
        description: "{{ doc('lat') }}"
      - name: lon
        description: "{{ doc('lon') }}"
      - name: problems
        description: What is unreadable in the lead, such as `nonsense_osm_id`.
      - name: compared_hash
        description: A hash of the lead's ids, keys and position.
      - name: has_own_id
        description: >
          The lead names an object by a URL, or by the id columns of an `OSM` row. Other scrapers may keep ids of
          their own in those columns.
      - name: downstream_keys
        description: Its id, sites and email addresses as hashes, by which a downstream table may know it.
      - name: is_own_id_here
        description: The object that the lead names has been seen in this region.
      - name: belongs_elsewhere
        description: The lead's object has been seen in other regions only, so this region leaves the lead alone.
      - name: website
        description: "{{ doc('matching_website') }}"
      - name: created_at
        description: When the lead was created in NocoDB.
      - name: workflow_columns
        description: The workflow columns in which the lead has a value.
      - name: other_source_columns
        description: The columns of other scrapers in which the lead has a value.
