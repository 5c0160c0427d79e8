models:
  - name: int_pairs_ranked
    description: >
      One row for each lead and each object that it matches, without an objection, at its best rank from 3 to 6. A lead
      has five at most, those with the same address first. Only a pair that `is_unique` is adopted without a person.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, osm_type, osm_id]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: match_rank
        description: "{{ doc('matching_exact_rank') }}"
      - name: matched_fields
        description: "{{ doc('matching_matched_fields') }}"
      - name: objects_at_rank
        description: How many objects the lead matches at this rank, counting those that are not listed.
      - name: leads_at_rank
        description: How many leads match the object, each at its own best rank.
      - name: is_unique
        description: Both counts are one.

unit_tests:
  - name: a_lead_takes_its_best_rank_that_nothing_speaks_against
    model: int_pairs_ranked
    given:
      - input: ref('int_pairs_exact')
        format: csv
        rows: |
          noco_record_id,object_number,osm_id,match_rank,objections
          1,4,1,6,{}
          1,8,2,3,{}
          2,12,3,3,{far_apart}
          2,16,4,6,{}
          3,20,5,3,{other_department}
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 2, match_rank: 3, is_unique: true}
        - {noco_record_id: 2, osm_id: 4, match_rank: 6, is_unique: true}

  - name: website_domain_adoption_refuses_multi_row_collisions
    description: Two leads for one object compete whatever their ranks, and so do a node and a way with one number.
    model: int_pairs_ranked
    given:
      - input: ref('int_pairs_exact')
        format: csv
        rows: |
          noco_record_id,object_number,osm_type,osm_id,match_rank,objections
          1,4,node,1,3,{}
          2,4,node,1,4,{}
          3,8,node,2,4,{}
          3,9,way,2,4,{}
    expect:
      rows:
        - {noco_record_id: 1, osm_type: node, objects_at_rank: 1, leads_at_rank: 2, is_unique: false}
        - {noco_record_id: 2, osm_type: node, objects_at_rank: 1, leads_at_rank: 2, is_unique: false}
        - {noco_record_id: 3, osm_type: node, objects_at_rank: 2, leads_at_rank: 1, is_unique: false}
        - {noco_record_id: 3, osm_type: way, objects_at_rank: 2, leads_at_rank: 1, is_unique: false}
