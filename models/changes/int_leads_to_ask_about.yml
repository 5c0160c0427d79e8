models:
  - name: int_leads_to_ask_about
    description: >
      One row for each lead whose question concerns a changed object, or is of a kind that a person may have answered
      since.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"

unit_tests:
  - name: a_question_is_put_anew_if_its_object_changed
    description: The object of 1 changed, and that of 2 did not. The question on 3 may have an answer by now.
    model: int_leads_to_ask_about
    given:
      - input: ref('int_questions_on_adoption')
        rows:
          - {kind: match, noco_record_id: 1, osm_type: node, osm_id: 1}
          - {kind: match, noco_record_id: 2, osm_type: node, osm_id: 2}
      - {input: ref('int_questions_on_identity'), rows: [{kind: reused_id, noco_record_id: 3, osm_type: node, osm_id: 3}]}
      - {input: ref('int_objects_normalized'), rows: [{osm_type: node, osm_id: 1}]}
    expect:
      rows: [{noco_record_id: 1}, {noco_record_id: 3}]
