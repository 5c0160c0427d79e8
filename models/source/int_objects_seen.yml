models:
  - name: int_objects_seen
    description: >
      One row for each object that this region has ever seen, with its newest payload (tags, position and version)
      across regions, and the last payload in which it was a business.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: osm_version
        data_type: bigint
        description: The object's version in OpenStreetMap. Null if the extract gave none.
      - name: tags
        data_type: jsonb
        description: "{{ doc('tags') }}"
      - name: lat
        data_type: double precision
        description: "{{ doc('lat') }}"
      - name: lon
        data_type: double precision
        description: "{{ doc('lon') }}"
      - name: payload_hash
        data_type: text
        description: Changes when the tags, the position or the version do.
      - name: payload_seen_at
        data_type: timestamptz
        description: The date of the extract in which the payload was last seen.
      - name: payload_snapshot_id
        data_type: text
        description: "{{ doc('payload_snapshot_id') }}"
      - name: is_payload_of_newest
        data_type: boolean
        description: That extract is the region's newest.
      - name: first_seen_at
        data_type: timestamptz
        description: "{{ doc('source_first_seen_at') }}"
      - name: last_seen_at
        data_type: timestamptz
        description: "{{ doc('source_last_seen_at') }}"
      - name: last_seen_snapshot_id
        data_type: text
        description: "{{ doc('source_last_seen_snapshot_id') }}"
      - name: is_live
        data_type: boolean
        description: The region's newest complete extract holds the object, and no planet change has deleted it since.
      - name: deleted_at
        data_type: timestamptz
        description: "{{ doc('source_deleted_at') }}"
      - name: is_business
        data_type: boolean
        description: >
          The newest payload is named and not closed, and has a business key or is taken by a rule of any profile.
      - name: is_closed
        data_type: boolean
        description: The newest tags say that the business has closed for good, or that its `end_date` has passed.
      - name: tagged_country
        data_type: text
        description: The object's `addr:country` as an ISO code.
      - name: position_countries
        data_type: text[]
        description: The countries around its position, innermost first. Null if no boundary tells; empty beyond them.
      - name: business_tags
        data_type: jsonb
        description: The tags of the last payload in which it was a business. Null if it never was one.
      - name: business_lat
        data_type: double precision
        description: The latitude of that payload.
      - name: business_lon
        data_type: double precision
        description: The longitude of that payload.
      - name: business_seen_at
        data_type: timestamptz
        description: When that payload was last seen.
      - name: country
        data_type: text
        description: Its `addr:country`, else the country of its position, else the region's only one, else null.
      - name: stated_country
        data_type: text
        description: Its country without regard to its position. For hashes that a moved border must not change.
      - name: business_until
        data_type: timestamptz
        description: When it was last seen as a business. Null while it is a live one, and if it never was one.

unit_tests:
  - name: what_the_newest_extract_shows_bears_its_date
    description: 1 is a live business, 2 has lost its tags, 3 is absent, and 4 never was a business.
    model: int_objects_seen
    overrides:
      macros: {this_region: "'here'"}
    given:
      - input: source('ledger', 'source_snapshot')
        rows:
          - {id: january, region_id: here, data_time: 2026-01-01, is_in_sequence: true}
          - {id: february, region_id: here, data_time: 2026-02-01, is_in_sequence: true}
          - {id: march, region_id: there, data_time: 2026-03-01, is_in_sequence: true}
      - input: ref('int_objects_resolved')
        rows:
          - {osm_id: 1, is_live: true, is_business: true, tags: {shop: tea}}
          - {osm_id: 2, is_live: true, is_business: false, former_business_tags: {shop: art}, business_seen_at: 2026-01-01}
          - {osm_id: 3, is_live: false, is_business: false, payload_snapshot_id: january}
          - {osm_id: 4, is_live: true, is_business: false}
    expect:
      rows:
        - {osm_id: 1, payload_snapshot_id: february, business_tags: {shop: tea}, business_seen_at: 2026-02-01}
        - {osm_id: 2, payload_snapshot_id: february, business_tags: {shop: art}, business_seen_at: 2026-01-01}
        - {osm_id: 3, payload_snapshot_id: january, business_tags: null, business_seen_at: null}
        - {osm_id: 4, payload_snapshot_id: february, business_tags: null, business_seen_at: null}
