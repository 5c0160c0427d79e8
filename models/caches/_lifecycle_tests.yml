# What the functions in functions/lifecycle/ make of tags. Each test sets those that close beside those that must not.
# Those that depend on the date are with `region_objects`.
unit_tests:
  - name: closed_hours_end_a_business_unless_it_returns
    model: payload_keys
    overrides: &whole {macros: {is_incremental: false}}
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &hours |
          select md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, true as is_first_with_key,
              'MC' as country, null::uuid as surroundings_hash, tags::jsonb
          from (values
              ('{"name": "Dark", "amenity": "cafe", "opening_hours": "off"}'),
              ('{"name": "For Good", "amenity": "cafe", "opening_hours": "permanently closed", "seasonal": "yes"}'),
              ('{"name": "Summer", "amenity": "cafe", "opening_hours": "off", "seasonal": "summer"}'),
              ('{"name": "Back Soon", "amenity": "cafe", "opening_hours": "closed", "temporarily_closed": "yes"}'),
              ('{"name": "Rest Day", "amenity": "cafe", "opening_hours": "Mo-Sa 09:00-18:00; Su closed"}'),
              ('{"name": "Every Day", "amenity": "cafe", "opening_hours": "Mo-Su off"}')
          ) as given (tags)
      - {input: ref('object_versions'), format: sql, rows: *hours}
      - {input: "source('raw', 'osm_surroundings')", rows: []}
      - &no_rules {input: ref('profile_conditions'), rows: []}
    expect:
      rows:
        - {name: Dark, lifecycle: {state: ended, evidence: opening hours, tag: "opening_hours=off"}}
        - {name: For Good, lifecycle: {state: ended, evidence: status tag, tag: "opening_hours=permanently closed"}}
        - {name: Summer, lifecycle: {state: paused, pause: inactive, against: "opening_hours=off"}}
        - name: Back Soon
          lifecycle:
            {state: paused, pause: inactive, against: "temporarily_closed=yes", evidence: opening hours, tag: "opening_hours=closed"}
        - {name: Rest Day, lifecycle: null}
        - {name: Every Day, lifecycle: {state: unclear, evidence: opening hours, tag: "opening_hours=Mo-Su off"}}

  - name: a_disused_trade_has_ended_unless_another_tag_says_otherwise
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &disused |
          select md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, true as is_first_with_key,
              'MC' as country, null::uuid as surroundings_hash, tags::jsonb
          from (values
              ('{"name": "Empty Room", "disused:amenity": "cafe"}'),
              ('{"name": "Bare", "disused": "restaurant"}'),
              ('{"name": "Twin", "amenity": "cafe", "disused:amenity": "cafe"}'),
              ('{"name": "Checked", "amenity": "cafe", "disused:amenity": "cafe", "check_date": "2025"}'),
              ('{"name": "Successor", "shop": "bakery", "was:amenity": "cafe"}'),
              ('{"name": "Rebuilt", "disused:amenity": "cafe", "construction:amenity": "cafe"}'),
              ('{"name": "Site", "disused:amenity": "cafe", "construction:shop": "bakery"}'),
              ('{"name": "Beach", "disused:amenity": "cafe", "seasonal": "summer"}'),
              ('{"name": "Club", "disused:amenity": "bar", "club": "music"}')
          ) as given (tags)
      - {input: ref('object_versions'), format: sql, rows: *disused}
      - {input: "source('raw', 'osm_surroundings')", rows: []}
      - *no_rules
    expect:
      rows:
        - {name: Empty Room, lifecycle: {state: ended, evidence: disused trade, tag: "disused:amenity=cafe"}}
        - {name: Bare, lifecycle: {state: ended, evidence: disused trade, tag: "disused=restaurant"}}
        - {name: Twin, lifecycle: {state: ended, evidence: both live and disused, tag: "disused:amenity=cafe"}}
        - name: Checked
          lifecycle:
            {state: unclear, evidence: both live and disused, tag: "disused:amenity=cafe", against: "checked in 2025"}
        - {name: Successor, lifecycle: null}
        - {name: Beach, lifecycle: &gone {state: ended, evidence: disused trade, tag: "disused:amenity=cafe"}}
        - {name: Site, lifecycle: {<<: *gone, state: unclear, pause: under_construction, against: a planned bakery}}
        - name: Rebuilt
          lifecycle:
            {state: paused, pause: under_construction, against: "a planned cafe", evidence: disused trade, tag: "disused:amenity=cafe"}
        - name: Club
          lifecycle:
            {state: unclear, evidence: disused trade, tag: "disused:amenity=bar", against: "club=music"}

  - name: a_status_tag_ends_or_pauses_a_business
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &status |
          select md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, true as is_first_with_key,
              'MC' as country, null::uuid as surroundings_hash, tags::jsonb
          from (values
              ('{"name": "Gone", "amenity": "cafe", "operational_status": "permanently_closed"}'),
              ('{"name": "Over", "amenity": "cafe", "end_date": "yes"}'),
              ('{"name": "Dusty", "amenity": "cafe", "disused": "yes"}'),
              ('{"name": "Mill", "amenity": "cafe", "disused": "yes", "man_made": "windmill"}'),
              ('{"name": "Pausing", "amenity": "cafe", "operational_status": "temporarily_closed"}'),
              ('{"name": "Working", "amenity": "cafe", "operational_status": "operational", "disused": "no"}')
          ) as given (tags)
      - {input: ref('object_versions'), format: sql, rows: *status}
      - {input: "source('raw', 'osm_surroundings')", rows: []}
      - *no_rules
    expect:
      rows:
        - {name: Gone, lifecycle: {state: ended, evidence: status tag, tag: "operational_status=permanently_closed"}}
        - {name: Over, lifecycle: {state: ended, evidence: status tag, tag: "end_date=yes"}}
        - {name: Pausing, lifecycle: {state: paused, pause: inactive, against: "operational_status=temporarily_closed"}}
        - {name: Dusty, lifecycle: &dusty {state: ended, evidence: status tag, tag: disused=yes}}
        - {name: Mill, lifecycle: {<<: *dusty, state: unclear, against: man_made=windmill}}
        - {name: Working, lifecycle: null}

  - name: a_leftover_tag_is_no_trade
    description: A park outlives its fountain, and a hotel its restaurant.
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &leftover |
          select md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, true as is_first_with_key,
              'MC' as country, null::uuid as surroundings_hash, tags::jsonb
          from (values
              ('{"name": "Garden", "disused:amenity": "restaurant", "leisure": "garden"}'),
              ('{"name": "Terrace", "disused:amenity": "restaurant", "leisure": "outdoor_seating"}'),
              ('{"name": "Pool", "disused:amenity": "restaurant", "leisure": "swimming_pool"}'),
              ('{"name": "View", "disused:amenity": "restaurant", "tourism": "viewpoint"}'),
              ('{"name": "Park", "disused:amenity": "fountain", "leisure": "park"}'),
              ('{"name": "Hotel", "disused:amenity": "restaurant", "tourism": "hotel"}'),
              ('{"name": "Inn", "amenity": "parking", "tourism": "hotel"}')
          ) as given (tags)
      - {input: ref('object_versions'), format: sql, rows: *leftover}
      - {input: "source('raw', 'osm_surroundings')", rows: []}
      - *no_rules
    expect:
      rows:
        - name: Garden
          has_trade: false
          category: ""
          lifecycle: &left {state: ended, evidence: disused trade, tag: "disused:amenity=restaurant"}
        - {name: Terrace, has_trade: false, category: "", lifecycle: *left}
        - {name: Pool, has_trade: false, category: "", lifecycle: *left}
        - {name: View, has_trade: false, category: "", lifecycle: *left}
        - {name: Park, has_trade: false, category: "", lifecycle: null}
        - {name: Hotel, has_trade: true, category: hotel, lifecycle: null}
        - {name: Inn, has_trade: true, category: hotel, lifecycle: null}

  - name: a_note_in_the_name_tells_and_is_never_part_of_it
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &note |
          select md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, true as is_first_with_key,
              'MC' as country, null::uuid as surroundings_hash, tags::jsonb
          from (values
              ('{"amenity": "cafe", "name": "Adler (geschlossen)"}'),
              ('{"amenity": "cafe", "name": "Zinc (fermé définitivement)"}'),
              ('{"amenity": "cafe", "name": "CLOSED - Anchor"}'),
              ('{"amenity": "cafe", "name": "Bell [closed]"}'),
              ('{"amenity": "cafe", "name": "Closed Door Café"}'),
              ('{"amenity": "cafe", "name": "La Ferme - Auberge"}'),
              ('{"amenity": "cafe", "name": "Crown (closed on Mondays)"}'),
              ('{"amenity": "cafe", "name": "Dove (temporarily closed)"}')
          ) as given (tags)
      - {input: ref('object_versions'), format: sql, rows: *note}
      - {input: "source('raw', 'osm_surroundings')", rows: []}
      - *no_rules
    expect:
      rows:
        - {name: Adler, lifecycle: {state: ended, evidence: name, tag: "name=Adler (geschlossen)"}}
        - {name: Zinc, lifecycle: {state: ended, evidence: name, tag: "name=Zinc (fermé définitivement)"}}
        - {name: Anchor, lifecycle: {state: ended, evidence: name, tag: "name=CLOSED - Anchor"}}
        - {name: Bell, lifecycle: {state: ended, evidence: name, tag: "name=Bell [closed]"}}
        - {name: Closed Door Café, lifecycle: null}
        - {name: La Ferme - Auberge, lifecycle: null}
        - {name: Crown, lifecycle: null}
        - {name: Dove, lifecycle: {state: paused, pause: inactive, against: "name=Dove (temporarily closed)"}}
