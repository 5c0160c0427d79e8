models:
  - name: int_leads_to_compare
    description: >
      One row for each lead that is paired with a changed object, or whose pairs have a word that became rarer or more
      common. A full build has none.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"

unit_tests:
  - name: a_lead_paired_with_a_changed_object_is_compared_again
    model: int_leads_to_compare
    given:
      - {input: ref('int_objects_profiled'), rows: [{object_number: 4}]}
      - input: ref('int_pairs_blocked')
        rows: [{noco_record_id: 1, object_number: 4}, {noco_record_id: 2, object_number: 8}]
      - {input: ref('int_leads_profiled'), rows: []}
      - {input: ref('int_words_counted'), rows: []}
    expect:
      rows: [{noco_record_id: 1}]

  - name: a_word_that_became_common_has_its_pairs_compared_again
    description: Lead 1 has the word, and so has the object of lead 2.
    model: int_leads_to_compare
    overrides:
      macros: {changes_of: "(select hashtextextended('rosa' collate \"C\", 0) as word, 0 as object_number)"}
    given:
      - input: ref('int_leads_profiled')
        rows:
          - {noco_record_id: 1, core_words: "bella rosa "}
          - {noco_record_id: 2, core_words: "bella "}
          - {noco_record_id: 3, core_words: "bella "}
      - input: ref('int_objects_profiled')
        rows: [{object_number: 4, core_words: "bella "}, {object_number: 8, core_words: "rosa "}]
      - input: ref('int_pairs_blocked')
        rows:
          - {noco_record_id: 1, object_number: 4}
          - {noco_record_id: 2, object_number: 8}
          - {noco_record_id: 3, object_number: 4}
      - {input: ref('int_words_counted'), rows: []}
    expect:
      rows: [{noco_record_id: 1}, {noco_record_id: 2}]
