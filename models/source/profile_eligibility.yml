models:
  - name: profile_eligibility
    description: >
      One row for each object that this region has ever seen and each profile of the region, judged on the object's
      newest payload. Presence never reads it.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id, profile_id]}}
    columns:
      - name: region_id
        data_type: text
        description: "{{ doc('region_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: profile_id
        data_type: text
        description: "{{ doc('profile_id') }}"
      - name: profile_version
        data_type: text
        description: "{{ doc('source_profile_version') }}"
      - name: eligibility_state
        data_type: text
        description: >
          `active` (the profile wants it), `out_of_scope` (no rule takes it), `excluded` (by a rule or a person, or
          as closed, not trading or unnamed) or `pending_review` (the object or the profile's version waits for a person).
      - name: rule_evidence_json
        data_type: jsonb
        description: >
          `reason` and `why_not_trading`; the deciding `rule` and the `tag` that met it; `taken_by`, the rule that gives the taxonomy; and
          `compared_hash`, the hash of the tags on which a person's decision rests.

unit_tests:
  - name: each_profile_judges_an_object_for_itself
    description: >
      `food` takes cafes, and questions private ones. `web` takes any amenity with a website, but no town hall.
      4 is closed and 5 has no name. 6 opens after the data's time, and 7 before it.
    model: profile_eligibility
    overrides: &here
      macros: {this_region: "'here'"}
    given:
      - input: ref('int_objects_seen')
        format: sql
        rows: |
          select 'node' as osm_type, osm_id, tags::jsonb, osm_id = 4 as is_closed,
              timestamptz '2026-01-01' as payload_seen_at
          from (values
              (1, '{"name": "Ada", "amenity": "bar; CAFE", "website": " "}'),
              (2, '{"name": "Bo", "amenity": "cafe", "access": "private", "website": "bo.example"}'),
              (3, '{"name": "Hall", "amenity": "townhall", "access": "private", "website": "hall.example"}'),
              (4, '{"name": "Dee", "amenity": "cafe"}'),
              (5, '{"amenity": "cafe"}'),
              (6, '{"name": "Eve", "amenity": "cafe", "start_date": "2026-03"}'),
              (7, '{"name": "Flo", "amenity": "cafe", "start_date": "2025-12"}')
          ) as given (osm_id, tags)
      - &rules
        input: ref('int_profile_rules_parsed')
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
      - input: ref('profiles')
        rows: &first_versions
          - {profile_id: food, version: "1"}
          - {profile_id: web, version: "1"}
      - input: ref('shipped_profile_versions')
        rows: *first_versions
      - &region
        input: source('raw', 'region_setting')
        format: sql
        rows: select 'here' as region_id, array['food', 'web'] as profiles
      - {input: "source('ledger', 'profile_version')", rows: []}
      - {input: "source('ledger', 'eligibility_decision')", rows: []}
    expect:
      rows:
        - {osm_id: 1, profile_id: food, eligibility_state: active}
        - {osm_id: 1, profile_id: web, eligibility_state: out_of_scope}
        - {osm_id: 2, profile_id: food, eligibility_state: pending_review}
        - {osm_id: 2, profile_id: web, eligibility_state: active}
        - {osm_id: 3, profile_id: food, eligibility_state: out_of_scope}
        - {osm_id: 3, profile_id: web, eligibility_state: excluded}
        - {osm_id: 4, profile_id: food, eligibility_state: excluded}
        - {osm_id: 4, profile_id: web, eligibility_state: out_of_scope}
        - {osm_id: 5, profile_id: food, eligibility_state: excluded}
        - {osm_id: 5, profile_id: web, eligibility_state: out_of_scope}
        - {osm_id: 6, profile_id: food, eligibility_state: excluded}
        - {osm_id: 6, profile_id: web, eligibility_state: out_of_scope}
        - {osm_id: 7, profile_id: food, eligibility_state: active}
        - {osm_id: 7, profile_id: web, eligibility_state: out_of_scope}

  - name: a_new_version_waits_and_a_retired_profile_takes_nothing
    description: The object stays in the model either way, and presence never reads it.
    model: profile_eligibility
    overrides: *here
    given:
      - input: ref('int_objects_seen')
        rows:
          - {osm_type: node, osm_id: 1, is_closed: false, tags: '{"name": "Bo", "amenity": "cafe", "website": "bo.example"}'}
      - *rules
      - input: ref('profiles')
        rows:
          - {profile_id: food, version: "2"}
          - {profile_id: web, version: "1", retired: "yes"}
      - input: ref('shipped_profile_versions')
        rows: *first_versions
      - *region
      - input: source('ledger', 'profile_version')
        rows:
          - {profile_id: food, profile_version: "2"}
      - {input: "source('ledger', 'eligibility_decision')", rows: []}
    expect:
      rows:
        - {profile_id: food, eligibility_state: pending_review}
        - {profile_id: web, eligibility_state: out_of_scope}
