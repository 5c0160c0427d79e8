models:
  - name: lead_ownership
    description: One row for each mapped OSM lead, with whether the source owns most of its thirteen values.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: is_mostly_owned
        description: The source owns more than half of the values.
      - name: main_class
        description: The most frequent provenance class among the values that the source does not own.
      - name: main_evidence
        description: The most frequent evidence among those values.
      - name: unnamed_user
        description: "{{ doc('leads_unnamed_user') }}"

unit_tests:
  - name: a_lead_is_mostly_the_sources_with_seven_of_its_thirteen_values
    description: Lead 4 bears the marks of 3, which a user without a role created.
    model: lead_ownership
    given:
      - input: ref('lead_examples')
        rows:
          - noco_record_id: 1
            example_id: 1
            record:
              <<: &six {name: Blue Door, category: cafe, subcategory: "", website: "", phone: "", email: ""}
              city: Monaco
              source: OSM
            relationships: &evidence
              baseline: {values: {<<: *six, city: Monaco}, evidence: {proofs: {}}}
              changes: []
              downstream: {is_configured: true, unreadable: [], hits: []}
          - {noco_record_id: 2, example_id: 2, record: {<<: *six, city: Mine, source: OSM}, relationships: *evidence}
          - noco_record_id: 3
            example_id: 3
            record: {<<: *six, city: Monaco, source: OSM}
            relationships: {<<: *evidence, changes: [{role: person, origin: created, by: ann@example.org, fields: null}]}
          - {noco_record_id: 4, example_id: 3}
      - input: ref('object_fates')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 4}]
    expect:
      rows:
        - {noco_record_id: 1, is_mostly_owned: true, main_class: unknown, unnamed_user: null}
        - {noco_record_id: 2, is_mostly_owned: false, main_class: unknown, unnamed_user: null}
        - {noco_record_id: 4, is_mostly_owned: false, main_class: manual_owned, unnamed_user: ann@example.org}
