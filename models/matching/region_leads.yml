models:
  - name: region_leads
    description: >
      One row for each lead that may concern the region: it names or is mapped to one of its objects, or lies in one of
      its countries. A lead without a country, or from just over the border, counts if it shares a name, site, phone or
      address with an object. One without a country also counts if it has an id or a problem, or if the table has no
      column for a country.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: loaded_in
        data_type: bigint
        description: The number of the load that last changed the lead.
      - name: is_trashed
        data_type: boolean
        description: The lead lies in NocoDB's trash.
      - name: is_osm_source
        data_type: boolean
        description: The lead's `source` is exactly `OSM`.
      - name: created_at
        data_type: timestamp
        description: When the lead was created in NocoDB.
      - name: column_osm_type
        data_type: text
        description: The type that the lead's `osm_type` column gives.
      - name: column_osm_id
        data_type: bigint
        description: The number that the lead's `osm_id` column gives.
      - name: url_osm_type
        data_type: text
        description: The type that the lead's `osm_url` gives.
      - name: url_osm_id
        data_type: bigint
        description: The number that the lead's `osm_url` gives.
      - name: osm_type
        data_type: text
        description: The type of the object that the lead names, by its URL or else by both of its columns.
      - name: osm_id
        data_type: bigint
        description: The number of the object that the lead names.
      - name: identity_conflict
        data_type: boolean
        description: The type or id column disagrees with the URL.
      - name: country
        data_type: text
        description: "{{ doc('country') }}"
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
      - name: lat
        data_type: double precision
        description: "{{ doc('lat') }}"
      - name: lon
        data_type: double precision
        description: "{{ doc('lon') }}"
      - name: website
        data_type: text
        description: "{{ doc('matching_website') }}"
      - name: problems
        data_type: text[]
        description: What is unreadable in the lead, such as `nonsense_osm_id`.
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
        description: A hash of the lead's ids, keys and position.
      - name: has_own_id
        data_type: boolean
        description: >
          The lead names an object by a URL, or by the id columns of an `OSM` row. Other scrapers may keep ids of their
          own in those columns.
      - name: mapping_id
        data_type: bigint
        description: The lead's active mapping, in any region. Null if it has none.
      - name: is_own_id_here
        data_type: boolean
        description: The object that the lead names has been seen in this region.
      - name: belongs_elsewhere
        data_type: boolean
        description: The lead's object has been seen in other regions only, so this region leaves the lead alone.

unit_tests:
  - name: a_table_without_countries_has_all_its_leads_compared
    description: Lead 1 shares nothing with an object. Lead 2 still has the country that it had in a dropped column.
    model: region_leads
    overrides:
      macros:
        absent_fields: "'{lead_country,country_code,country,country_name}'::text[]"
        region_countries: "'{MC}'::text[]"
    given:
      - input: ref('normalized_leads')
        rows:
          - {noco_record_id: 1, name_key: blue door, problems: []}
          - {noco_record_id: 2, name_key: red kite, problems: [], country: AD}
      - {input: ref('region_objects'), rows: []}
      - {input: ref('stg_mappings'), rows: []}
      - {input: "source('raw', 'osm_span')", rows: []}
    expect:
      rows: [{noco_record_id: 1}]
