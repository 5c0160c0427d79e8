models:
  - name: int_leads_owned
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
    model: int_leads_owned
    given:
      - input: ref('int_examples_evidenced')
        rows:
          - example_id: 1
            record:
              <<: &six {name: Blue Door, category: cafe, subcategory: "", website: "", phone: "", email: ""}
              city: Monaco
              source: OSM
            relationships: &evidence
              baseline: {values: {<<: *six, city: Monaco}, evidence: {proofs: {}}}
              changes: []
              downstream: {is_configured: true, unreadable: [], hits: []}
          - {example_id: 2, record: {<<: *six, city: Mine, source: OSM}, relationships: *evidence}
          - example_id: 3
            record: {<<: *six, city: Monaco, source: OSM}
            relationships: {<<: *evidence, changes: [{role: person, origin: created, by: ann@example.org, fields: null}]}
      - input: ref('int_leads_patterned')
        format: sql
        rows: select n as noco_record_id, least(n, 3) as example_id from generate_series(1, 4) as n
      - input: ref('int_leads_traced')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 4}]
    expect:
      rows:
        - {noco_record_id: 1, is_mostly_owned: true, main_class: unknown, unnamed_user: null}
        - {noco_record_id: 2, is_mostly_owned: false, main_class: unknown, unnamed_user: null}
        - {noco_record_id: 4, is_mostly_owned: false, main_class: manual_owned, unnamed_user: ann@example.org}
