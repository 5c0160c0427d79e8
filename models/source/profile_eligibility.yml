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
          as closed, not trading, unnamed, no business or outside the region's area) or `pending_review` (the object or
          the profile's version waits for a person).
      - name: rule_evidence_json
        data_type: jsonb
        description: >
          `reason` and `why_not_trading`; the deciding `rule` and the `tag` that met it; `taken_by`, the rule that gives the taxonomy; and
          `compared_hash`, the hash of the tags on which a person's decision rests. Where the reason is `outside_area`,
          `state_inside` is the state that the object would have without the area.

unit_tests:
  - name: each_profile_judges_an_object_for_itself
    description: >
      `food` takes 1, and questions 2. `web` takes 2, and excludes 3. 4 is closed and 5 has no name. 6 has yet to
      open, and 7 may have ended. 8 is no business. 9 is a chain's, which only `food` leaves out.
    model: profile_eligibility
    overrides: &here
      macros: {this_region: "'here'", tags_of: "'{}'::jsonb"}
    given:
      - &objects
        input: ref('region_objects')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, md5(n::text)::uuid as payload_key, null as tags_hash, n = 4 as is_closed,
              case n when 6 then '{"pause": "not_yet_open"}' when 7 then '{"state": "unclear"}' end::jsonb as lifecycle,
              n = 9 as is_chain, false as is_outside_area
          from generate_series(1, 9) as n
      - input: ref('payload_keys')
        format: sql
        rows: |
          select
              md5(n::text)::uuid as payload_key, case n when 5 then '' else 'Ada' end as name, case n
                  when 2 then '{"food": ["review", "private", "", "cafes"], "web": ["include", "online", "", "online"]}'
                  when 9 then '{"food": ["include", "cafes", "", "cafes"], "web": ["include", "online", "", "online"]}'
                  when 3 then '{"web": ["exclude", "public", "", "online"]}'
                  else '{"food": ["include", "cafes", "", "cafes"]}'
              end::jsonb as profile_rules, case n when 8 then 'it is a room' end as why_no_business
          from generate_series(1, 9) as n
      - &rules
        input: ref('profile_conditions')
        rows: [{profile_id: food, rule_id: chains, effect: exclude, tag_key: "osmleads:chain"}]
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
        - {osm_id: 7, profile_id: food, eligibility_state: excluded}
        - {osm_id: 7, profile_id: web, eligibility_state: out_of_scope}
        - {osm_id: 8, profile_id: food, eligibility_state: excluded}
        - {osm_id: 8, profile_id: web, eligibility_state: out_of_scope}
        - {osm_id: 9, profile_id: food, eligibility_state: excluded}
        - {osm_id: 9, profile_id: web, eligibility_state: active}

  - name: a_new_version_waits_and_a_retired_profile_takes_nothing
    description: The object stays in the model either way, and presence never reads it.
    model: profile_eligibility
    overrides: *here
    given:
      - *objects
      - input: ref('payload_keys')
        rows:
          - payload_key: c4ca4238-a0b9-2382-0dcc-509a6f75849b
            name: Bo
            profile_rules: {food: [include, cafes, "", cafes], web: [include, online, "", online]}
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

  - name: outside_the_area_nothing_is_active_or_waits_for_a_person
    description: "`food` takes the object, `web` has a new version, and no rule of `shops` takes it."
    model: profile_eligibility
    overrides: *here
    given:
      - input: ref('region_objects')
        rows: [{osm_type: node, osm_id: 1, payload_key: &key c4ca4238-a0b9-2382-0dcc-509a6f75849b, is_outside_area: true}]
      - input: ref('payload_keys')
        rows:
          - payload_key: *key
            name: Bo
            profile_rules: {food: [include, cafes, null, cafes], web: [include, cafes, null, cafes]}
      - *rules
      - input: ref('profiles')
        rows: [{profile_id: food, version: "1"}, {profile_id: web, version: "2"}, {profile_id: shops, version: "1"}]
      - input: ref('shipped_profile_versions')
        rows: *first_versions
      - input: source('raw', 'region_setting')
        rows: [{region_id: here, profiles: [food, web, shops]}]
      - {input: "source('ledger', 'profile_version')", rows: []}
      - {input: "source('ledger', 'eligibility_decision')", rows: []}
    expect:
      rows:
        - profile_id: food
          eligibility_state: excluded
          rule_evidence_json: &outside {reason: outside_area, state_inside: active, rule: cafes, taken_by: cafes}
        - {profile_id: web, eligibility_state: excluded, rule_evidence_json: {<<: *outside, state_inside: pending_review}}
        - {profile_id: shops, eligibility_state: out_of_scope, rule_evidence_json: {reason: no_rule}}
