models:
  - name: int_objects_chained
    description: One row for each object whose site or phone serves three businesses or more.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"

unit_tests:
  - name: three_businesses_with_one_contact_are_a_chain
    description: An object that has ended (5) counts for itself, and not for the two that are left.
    model: int_objects_chained
    given:
      - input: ref('int_objects_normalized')
        rows:
          - {osm_type: node, osm_id: 1, is_live_business: true, site_keys: "{tea.example}"}
          - {osm_type: node, osm_id: 2, is_live_business: true, site_keys: "{tea.example}"}
          - {osm_type: node, osm_id: 3, is_live_business: true, site_keys: "{tea.example}", phone_keys: "{+3771}"}
          - {osm_type: node, osm_id: 4, is_live_business: true, phone_keys: "{+3771}"}
          - {osm_type: node, osm_id: 5, is_live_business: false, phone_keys: "{+3771}"}
    expect:
      rows: [{osm_id: 1}, {osm_id: 2}, {osm_id: 3}, {osm_id: 5}]
