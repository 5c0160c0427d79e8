models:
  - name: payload_keys
    description: >
      One row for each set of tags, with each country and surroundings in which a region has seen it, and all that follows
      from those alone. It is a cache: a region's build adds the rows that are missing.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {columns: [payload_key]}}
    columns:
      - name: payload_key
        data_type: uuid
        description: "{{ doc('payload_key') }}"
      - name: has_business_key
        data_type: boolean
        description: It has a tag of the seed `business_keys`, such as `shop`.
      - name: has_trade
        data_type: boolean
        description: That tag names a trade, and not a garden or the like.
      - name: has_dates
        data_type: boolean
        description: It has a start, opening or end date, so whether it trades depends on the date of the extract.
      - name: has_brand
        data_type: boolean
        description: A tag such as `brand` or `branch` says that it belongs to a chain.
      - name: is_building
        data_type: boolean
        description: It has a `building` tag.
      - name: lifecycle
        data_type: jsonb
        description: What the function `lifecycle` makes of the tags, if no date counts.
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
      - name: name_keys
        data_type: text[]
        description: "{{ doc('name_keys') }}"
      - name: old_name_keys
        data_type: text[]
        description: "{{ doc('old_name_keys') }}"
      - name: loose_name_keys
        data_type: text[]
        description: "{{ doc('loose_name_keys') }}"
      - name: why_no_business
        data_type: text
        description: "{{ doc('why_no_business') }}"
      - name: placed_values
        data_type: jsonb
        description: "{{ doc('placed_values') }}"
      - name: address
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: area
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: business_status
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: category
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: city
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: email
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: lead_country
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: name
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: phone
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: postcode
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: state_region
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: subcategory
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: website
        data_type: text
        description: "{{ doc('source_value') }}"
      - name: profile_rules
        data_type: jsonb
        description: >
          For each profile that has a rule for it: the deciding rule's effect, its name, the tag that met it, and the
          rule that gives the lead its taxonomy.
      - name: is_named_trade
        data_type: boolean
        description: It has a name, and a business key or tags that some profile takes. It may still be closed.

unit_tests:
  - name: each_profile_has_its_deciding_rule
    description: >
      `food` takes cafes, and questions private ones. `web` takes any amenity with a website, but no town hall. Each
      rule is given with its effect, its name, the tag that met it, and the rule that takes the object.
    model: payload_keys
    overrides: {macros: {is_incremental: false}}
    given:
      - input: source('ledger', 'osm_tags')
        format: sql
        rows: &payloads |
          select md5(tags)::uuid as tags_hash, md5(tags)::uuid as payload_key, true as is_first_with_key,
              'MC' as country, null::uuid as surroundings_hash, tags::jsonb
          from (values
              ('{"name": "Ada", "amenity": "bar; CAFE", "website": "none"}'),
              ('{"name": "Bo", "amenity": "cafe", "access": "private", "website": "bo.example"}'),
              ('{"name": "Hall", "amenity": "townhall", "website": "hall.example"}'),
              ('{"name": "Villa", "building": "yes"}')
          ) as given (tags)
      - {input: ref('object_versions'), format: sql, rows: *payloads}
      - {input: "source('raw', 'osm_surroundings')", rows: []}
      - input: ref('profile_conditions')
        format: sql
        rows: |
          select
              *, 100 as priority, effect = 'include' as has_taxonomy,
              case when rule_id = 'online' then '{website}'::text[] end as required_keys,
              case when rule_id = 'online' then '[{"keys": ["website"], "values": ["*"]}]'::jsonb end as requirements
          from (values
              ('food', 'cafes', 'include', 'amenity', 'cafe'), ('food', 'private', 'review', 'access', 'private'),
              ('web', 'online', 'include', 'amenity', '*'), ('web', 'public', 'exclude', 'amenity', 'townhall')
          ) as given (profile_id, rule_id, effect, tag_key, tag_value)
    expect:
      rows:
        - {name: Ada, is_named_trade: true, profile_rules: {food: [include, cafes, amenity=bar; CAFE, cafes]}}
        - name: Bo
          is_named_trade: true
          profile_rules: {food: [review, private, access=private, cafes], web: [include, online, amenity=cafe, online]}
        - {name: Hall, is_named_trade: true, profile_rules: {web: [exclude, public, amenity=townhall, online]}}
        - {name: Villa, is_named_trade: false, profile_rules: null}
