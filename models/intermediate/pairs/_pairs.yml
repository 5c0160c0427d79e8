models:
  - name: int_pairs_ranked
    description: >
      Ranks 3 to 6. One row a lead and an object that match at the lead's best rank, at most five a lead,
      those with the same address first. Only a row that `is_unique` may be adopted without a person.
    data_tests:
      - one_row_per_pair
    columns:
      - name: match_rank
        description: >
          3 for site, phone, country and a compatible name; 4 for site, name and address; 5 for phone, name
          and address; 6 for name, address, country and city or postcode.
      - name: matched_fields
        description: The equal ones of name, website, phone, address, city, postcode, country and category.
      - name: objects_at_rank
        description: How many objects the lead matches at this rank, counting those of a crowd that are not listed.
      - name: leads_at_rank
        description: How many leads match the object, each at its own best rank.
      - name: is_unique
        description: Both counts are one.

  - name: int_objects_profiled
    description: One row a named object, with what ranks 7 and 8 compare and how many objects bear its name.

  - name: int_leads_profiled
    description: One row a named lead that has no pair at ranks 3 to 6, with what ranks 7 and 8 compare.

  - name: int_leads_placed
    description: >
      One row a lead without a position whose address, street or postcode some objects have: their centre,
      and how far off it may be. It tells a chain's branches apart, and never counts as the lead's position.

  - name: int_object_blocks
    description: >
      One row a token, with the objects that have it, or null where they are too many. Such a token has
      further rows, `is_local`, for each place in which it is rare.

  - name: int_lead_blocks
    description: >
      One row a lead and each of its rarest blocks, a few dozen objects in all. No other pair is compared,
      so the work grows with the rows and not with their square.

  - name: int_pairs_blocked
    description: One row a lead and each object of its blocks that may be in the same place.

  - name: int_pairs_similar
    description: >
      Ranks 7 and 8. One row a lead and an object that resembles it, at most three a lead, for leads without a
      pair at ranks 3 to 6. None is adopted without a person.
    data_tests:
      - one_row_per_pair
    columns:
      - name: match_rank
        description: 7 where both have a position and lie within 250 m; else 8.
      - name: score
        description: From 0 to 1. At 0.8 and above, the two are likely one business.
      - name: place
        description: 1 to 3, best first. Ties go to the nearer object, then to the lower id.
      - name: reasons
        description: What agrees and what differs, as the words that docs/matching.md lists.
      - name: distance_m
        description: Null unless both have a position.

# The inputs are SQL because dbt cannot cast a fixture's value to an array.
unit_tests:
  - name: a_lead_takes_its_best_rank_only
    model: int_pairs_ranked
    given:
      - input: ref('int_leads_to_match')
        format: sql
        rows: |
          select
              *, 'MC' as country, 'monaco' as city_key, null::text as postcode_key, null::text as category_group,
              null::float8 as lat, null::float8 as lon
          from (values
              (1, 'blue door', array['blue.mc'], array['+37793000001'], 'grimaldirue|1|')
          ) as given (noco_record_id, name_key, site_keys, phone_keys, address_key)
      - input: ref('int_objects_to_match')
        format: sql
        rows: |
          select
              *, 'MC' as country, 'monaco' as city_key, null::text as postcode_key, null::text as category_group,
              null::float8 as lat, null::float8 as lon
          from (values
              ('node', 1, 'blue door', '{}'::text[], '{}'::text[], 'grimaldirue|1|'),
              ('way', 1, 'blue door cafe', array['blue.mc'], array['+37793000001'], null)
          ) as given (osm_type, osm_id, name_key, site_keys, phone_keys, address_key)
    expect:
      rows:
        - {noco_record_id: 1, osm_type: way, osm_id: 1, match_rank: 3, is_unique: true}

  - name: two_leads_for_one_object_are_not_unique
    model: int_pairs_ranked
    given:
      - input: ref('int_leads_to_match')
        format: sql
        rows: |
          select
              *, 'MC' as country, 'monaco' as city_key, null::text as postcode_key, null::text as category_group,
              null::float8 as lat, null::float8 as lon
          from (values
              (1, 'blue door', '{}'::text[], '{}'::text[], 'grimaldirue|1|'),
              (2, 'bluedoor', '{}'::text[], '{}'::text[], 'grimaldirue|1|')
          ) as given (noco_record_id, name_key, site_keys, phone_keys, address_key)
      - input: ref('int_objects_to_match')
        format: sql
        rows: |
          select
              *, 'MC' as country, 'monaco' as city_key, null::text as postcode_key, null::text as category_group,
              null::float8 as lat, null::float8 as lon
          from (values
              ('node', 1, 'blue door', '{}'::text[], '{}'::text[], 'grimaldirue|1|')
          ) as given (osm_type, osm_id, name_key, site_keys, phone_keys, address_key)
    expect:
      rows:
        - {noco_record_id: 1, match_rank: 6, objects_at_rank: 1, leads_at_rank: 2, is_unique: false}
        - {noco_record_id: 2, match_rank: 6, objects_at_rank: 1, leads_at_rank: 2, is_unique: false}
