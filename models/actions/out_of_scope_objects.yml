models:
  - name: out_of_scope_objects
    description: >
      One row for each live object that no profile or region wants, in a clean-up. Empty in any other build.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: is_uncovered_business
        description: It is a live business that no version of the profile ever took.

unit_tests:
  - name: what_another_profile_or_region_wants_is_not_out_of_scope
    description: >
      Another profile wants 3, and 6 once it trades; another region wants 4. An earlier version took 2, and 5 was once
      a café. But for their areas, another profile would want 7, and another region 8.
    model: out_of_scope_objects
    overrides: {vars: {cleanup_profile: cafes}, macros: {this_region: "'here'"}}
    given:
      - input: ref('profile_eligibility')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, 'cafes' as profile_id, 'out_of_scope' as eligibility_state,
              '{}'::jsonb as rule_evidence_json
          from generate_series(1, 8) as n
          union all
          values ('node', 3, 'shops', 'active', '{}'::jsonb), ('node', 6, 'shops', 'excluded', '{"reason": "not_trading"}'),
              ('node', 7, 'shops', 'excluded', '{"reason": "outside_area"}')
      - input: source('ledger', 'osm_profile_eligibility')
        rows:
          - {osm_type: node, osm_id: 2, region_id: here, profile_id: cafes, rule_evidence_json: {taken_by: bakeries}}
          - {osm_type: node, osm_id: 4, region_id: there, profile_id: shops, eligibility_state: pending_review}
          - {osm_type: node, osm_id: 8, region_id: there, profile_id: shops, rule_evidence_json: {reason: outside_area}}
      - input: source('raw', 'osm_object')
        rows: [{osm_type: node, osm_id: 5, tags: {amenity: cafe}}]
      - input: ref('profile_conditions')
        rows: [{profile_id: cafes, tag_key: amenity, tag_value: cafe, has_taxonomy: true}]
      - input: ref('object_payloads')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, true as is_live, true as is_business, false as is_closed,
              '{"shop": "bakery"}'::jsonb as tags
          from generate_series(1, 8) as n
    expect:
      rows:
        - {osm_id: 1, is_uncovered_business: true}
        - {osm_id: 2, is_uncovered_business: false}
        - {osm_id: 5, is_uncovered_business: false}
