# What `payload_keys` makes of a new lead's values, its place, and whether it is a business at all.
unit_tests:
  - name: only_valid_contacts_are_values
    model: payload_keys
    overrides: &whole {macros: {is_incremental: false}}
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &contacts |
          select
              md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, md5(tags)::uuid as surroundings_hash,
              true as is_first_with_key, country, tags::jsonb, surroundings::jsonb
          from (values
              ('GB', '{"name": "A", "phone": "020 7946 0118", "website": "http://https://a.example", "email": "mailto:A@a.example"}',
               '{}'),
              ('GB', '{"name": "B", "phone": "123456", "website": "none", "email": "ask at the bar"}', '{}'),
              ('GB', '{"name": "C", "phone": "no", "mobile": "07400 123456", "website": "facebook.com/c", "url": "c.example"}',
               '{}'),
              ('DE', '{"name": "D", "phone": "10.00-22.00", "website": "d.example (German)", "email": "d@d.example (Dora)"}',
               '{}')
          ) as given (country, tags, surroundings)
      - {input: ref('object_versions'), format: sql, rows: *contacts}
      - {input: "source('raw', 'osm_surroundings')", format: sql, rows: *contacts}
      - &no_rules {input: ref('profile_conditions'), rows: []}
    expect:
      rows:
        - {name: A, phone: "+44 20 7946 0118", website: "https://a.example", email: a@a.example}
        - {name: B, phone: "", website: "", email: ""}
        - {name: C, phone: "+44 7400 123456", website: "https://c.example", email: ""}
        - {name: D, phone: "", website: "https://d.example", email: d@d.example}

  - name: a_name_a_category_and_an_address_say_something
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &plain |
          select
              md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, md5(tags)::uuid as surroundings_hash,
              true as is_first_with_key, country, tags::jsonb, surroundings::jsonb
          from (values
              ('GB', '{"name:fr": "Une", "name:en": "One (closed)", "tourism": "hotel", "amenity": "bar", "addr:country": "GB"}',
               '{}'),
              ('GB', '{"name:dv": "Two", "brand": "Chain", "amenity": "toilets", "addr:housenumber": "14"}', '{}'),
              ('GB', '{"name": "Three", "tourism": "information", "shop": "gift", "addr:street": "Quay", "addr:unit": "2"}',
               '{}')
          ) as given (country, tags, surroundings)
      - {input: ref('object_versions'), format: sql, rows: *plain}
      - {input: "source('raw', 'osm_surroundings')", format: sql, rows: *plain}
      - *no_rules
    expect:
      rows:
        - {name: One, category: hotel, category_group: inn, address: ""}
        - {name: Two, category: "", category_group: null, address: ""}
        - {name: Three, category: gift, category_group: retail, address: "Quay, Unit 2"}

  - name: the_town_is_its_countrys_level_else_the_nearest_place
    description: A tag comes first. In Britain the district 8 is no town, where the parish 10 is one.
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &towns |
          select
              md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, md5(tags)::uuid as surroundings_hash,
              true as is_first_with_key, country, tags::jsonb, surroundings::jsonb
          from (values
              ('FR', '{"name": "France"}',
               '{"boundaries": [{"osm": "relation/1", "tags": {"admin_level": "10", "name": "Port"}},
                {"osm": "relation/2", "tags": {"admin_level": "8", "name": "Nice"}},
                {"osm": "relation/3", "tags": {"admin_level": "7", "name": "Wide"}},
                {"osm": "relation/4", "tags": {"admin_level": "4", "name": "Sud"}}]}'),
              ('PT', '{"name": "Portugal", "addr:district": "Baixa"}',
               '{"boundaries": [{"osm": "relation/2", "tags": {"admin_level": "8", "name": "Parish"}},
                {"osm": "relation/3", "tags": {"admin_level": "7", "name": "Porto"}}]}'),
              ('GB', '{"name": "Britain"}',
               '{"boundaries": [{"osm": "relation/1", "tags": {"admin_level": "10", "name": "Witney"}},
                {"osm": "relation/2", "tags": {"admin_level": "8", "name": "West"}}],
                "places": [{"osm": "node/5", "tags": {"place": "town", "name": "Witney"}}]}'),
              ('FR', '{"name": "Open land"}',
               '{"places": [{"osm": "node/5", "tags": {"place": "hamlet", "name": "Near"}},
                {"osm": "node/6", "tags": {"place": "village", "name": "Eze"}},
                {"osm": "node/7", "tags": {"place": "city", "name": "Far"}}]}'),
              ('FR', '{"name": "Tagged", "addr:city": "Cimiez"}',
               '{"boundaries": [{"osm": "relation/2", "tags": {"admin_level": "8", "name": "Nice"}}]}')
          ) as given (country, tags, surroundings)
      - {input: ref('object_versions'), format: sql, rows: *towns}
      - {input: "source('raw', 'osm_surroundings')", format: sql, rows: *towns}
      - *no_rules
    expect:
      rows:
        - name: France
          placed_values:
            area: {value: Port, origin: "its boundary, relation/1"}
            city: {value: Nice, origin: "its boundary, relation/2"}
            state_region: {value: Sud, origin: "its boundary, relation/4"}
        - {name: Portugal, placed_values: {city: {value: Porto, origin: "its boundary, relation/3"}}}
        - {name: Britain, placed_values: {city: {value: Witney, origin: "its boundary, relation/1"}}}
        - {name: Open land, placed_values: {city: {value: Eze, origin: "the nearest place, node/6"}}}
        - {name: Tagged, placed_values: null}

  - name: a_building_or_street_completes_an_address_it_agrees_with
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &premises |
          select
              md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, md5(tags)::uuid as surroundings_hash,
              true as is_first_with_key, country, tags::jsonb, surroundings::jsonb
          from (values
              ('MC', '{"name": "Inside", "addr:unit": "2"}',
               '{"building": {"osm": "way/1", "tags": {"addr:street": "Quai", "addr:housenumber": "4-6"}}}'),
              ('MC', '{"name": "Numbered", "addr:housenumber": "6"}',
               '{"building": {"osm": "way/1", "tags": {"addr:street": "Quai", "addr:housenumber": "4-6"}}}'),
              ('MC', '{"name": "Other number", "addr:housenumber": "31"}',
               '{"building": {"osm": "way/1", "tags": {"addr:street": "Quai", "addr:housenumber": "4-6"}}}'),
              ('MC', '{"name": "Corner", "addr:street": "Rue Haute"}',
               '{"building": {"osm": "way/1", "tags": {"addr:street": "Quai", "addr:housenumber": "4-6"}}}'),
              ('MC', '{"name": "Member", "addr:housenumber": "27"}',
               '{"street": {"osm": "relation/2", "tags": {"name": "Rue Basse"}}}')
          ) as given (country, tags, surroundings)
      - {input: ref('object_versions'), format: sql, rows: *premises}
      - {input: "source('raw', 'osm_surroundings')", format: sql, rows: *premises}
      - *no_rules
    expect:
      rows:
        - {name: Inside, placed_values: {address: {value: "4-6 Quai, Unit 2", origin: "its building, way/1"}}}
        - {name: Numbered, placed_values: {address: {value: 6 Quai, origin: "its building, way/1"}}}
        - {name: Other number, placed_values: null}
        - {name: Corner, placed_values: null}
        - {name: Member, placed_values: {address: {value: 27 Rue Basse, origin: "its street, relation/2"}}}

  - name: rooms_trade_words_and_canteens_are_no_businesses
    description: Each stands beside a real business of a like name.
    model: payload_keys
    overrides: *whole
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &names |
          select
              md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, md5(tags)::uuid as surroundings_hash,
              true as is_first_with_key, country, tags::jsonb, surroundings::jsonb
          from (values
              ('GB', '{"name": "12", "tourism": "hotel"}', '{}'),
              ('GB', '{"name": "Hotel 12", "tourism": "hotel"}', '{}'),
              ('GB', '{"name": "Ocean Villa 12", "tourism": "hotel"}', '{}'),
              ('GB', '{"name": "Villa 21", "tourism": "hotel", "url": "villa21.example"}', '{}'),
              ('GB', '{"name": "my hotel", "tourism": "hotel"}', '{}'),
              ('GB', '{"name": "Hotel", "tourism": "hotel", "url": "hotel.example"}', '{}'),
              ('GB', '{"name": "Acme Staff Canteen", "amenity": "cafe"}', '{}'),
              ('GB', '{"name": "The Staff of Life", "amenity": "pub"}', '{}'),
              ('GB', '{"name": "Hibiscus", "tourism": "chalet", "url": "lagoon.example/hibiscus"}',
               '{"grounds": [{"osm": "way/1", "tags": {"name": "Blue Lagoon", "leisure": "resort", "website": "lagoon.example"}}]}'),
              ('GB', '{"name": "Orchid", "tourism": "chalet", "url": "orchid.example"}',
               '{"grounds": [{"osm": "way/1", "tags": {"name": "Blue Lagoon", "leisure": "resort", "website": "lagoon.example"}}]}')
          ) as given (country, tags, surroundings)
      - {input: ref('object_versions'), format: sql, rows: *names}
      - {input: "source('raw', 'osm_surroundings')", format: sql, rows: *names}
      - *no_rules
    expect:
      rows:
        - {name: "12", why_no_business: its name has no letters}
        - {name: Hotel 12, why_no_business: null}
        - {name: Ocean Villa 12, why_no_business: it is a numbered room or chalet}
        - {name: Villa 21, why_no_business: null}
        - {name: my hotel, why_no_business: its name is a bare trade word}
        - {name: Hotel, why_no_business: null}
        - {name: Acme Staff Canteen, why_no_business: it serves only staff or students}
        - {name: The Staff of Life, why_no_business: null}
        - {name: Hibiscus, why_no_business: it is a part of Blue Lagoon}
        - {name: Orchid, why_no_business: null}
