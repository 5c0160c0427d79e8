models:
  - name: similar_pairs
    description: >
      One row for each lead without a pair at ranks 3 to 6 and each object that resembles it, three at most. These are
      ranks 7 and 8, and none is adopted without a person.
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
        description: "7 where both have a position and lie within 250 m; else 8."
      - name: score
        description: The probability that the two are one business, by the seed `score_weights`.
      - name: place
        description: "1 to 3, best first. Ties go to the nearer object, then to the lower id."
      - name: reasons
        description: What agrees and what differs, such as `same_name` or `other_phone`.
      - name: weights
        description: >
          The evidence that holds, as a list of `feature`, `says`, `value` (up to 1) and `weight`, which is the value
          times the seed's weight. The weights add up to the score's log-odds.
      - name: caution
        description: Why the object should not be created unasked, however low the score. Else null.
      - name: distance_m
        description: Metres between the two. Null unless both have a position.

unit_tests:
  - name: rank_7_is_nearby_and_rank_8_is_not
    description: A pair with next to no chance is no candidate. The score is the logistic function of the weights.
    model: similar_pairs
    given:
      - input: ref('pair_features')
        rows:
          - {noco_record_id: 1, object_number: 4, osm_id: 1, name_likeness: 1, nearby: true}
          - {noco_record_id: 2, object_number: 8, osm_id: 2, name_likeness: 0.75, nearby: false}
          - {noco_record_id: 3, object_number: 12, osm_id: 3, name_likeness: 0}
      - input: ref('score_weights')
        rows:
          - {feature: base, weight: -6}
          - {feature: name_likeness, weight: 8}
          - {feature: nearby, weight: 1}
      - &no_bars {input: ref('barred_pairs'), rows: []}
      - &no_objections {input: ref('exact_pairs'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, match_rank: 7, score: 0.953}
        - {noco_record_id: 2, match_rank: 8, score: "0.500"}

  - name: a_lead_keeps_three_and_a_better_rival_lowers_the_score
    description: Lead 2 has lead 1's best two fits, but a person has parted it from the better one.
    model: similar_pairs
    given:
      - input: ref('pair_features')
        format: csv
        rows: |
          noco_record_id,object_number,osm_type,osm_id,name_likeness
          1,4,node,1,1
          1,8,node,2,0.5
          1,12,node,3,0.25
          1,16,node,4,0
          2,20,node,5,1
          2,24,node,6,0.5
      - input: ref('score_weights')
        rows:
          - {feature: name_likeness, weight: 4}
          - {feature: better_object, weight: -3}
      - input: ref('barred_pairs')
        rows:
          - {noco_record_id: 2, osm_type: node, osm_id: 5}
      - *no_objections
    expect:
      rows:
        - {osm_id: 1, place: 1, score: 0.982}
        - {osm_id: 2, place: 2, score: 0.269}
        - {osm_id: 3, place: 3, score: 0.119}
        - {osm_id: 5, place: 1, score: 0.982}
        - {osm_id: 6, place: 2, score: 0.881}

  - name: a_candidate_lists_its_evidence_with_the_weights
    model: similar_pairs
    given:
      - input: ref('pair_features')
        rows:
          - {noco_record_id: 1, object_number: 4, name_likeness: 0.5, other_phone: true, other_street: false}
      - input: ref('score_weights')
        rows:
          - {feature: name_likeness, weight: 3, says: Alike}
          - {feature: other_phone, weight: -1, says: Two phones}
          - {feature: other_street, weight: -2, says: Two streets}
      - *no_bars
      - *no_objections
    expect:
      rows:
        - score: 0.622
          reasons: "{similar_name,other_phone}"
          weights: >-
            [{"feature": "name_likeness", "says": "Alike", "value": 0.50, "weight": 1.50},
            {"feature": "other_phone", "says": "Two phones", "value": 1, "weight": -1.00}]

  - name: a_move_a_rebrand_or_a_tie_calls_for_caution
    description: Each is followed by its near miss. Without weights every pair scores 0.5.
    model: similar_pairs
    given:
      - input: ref('pair_features')
        format: csv
        rows: |
          noco_record_id,object_number,same_name,name_within,same_website,same_phone,distance_m,nearby,same_spot,same_category,has_branches
          1,1,true,1,true,,4000,false,false,,false
          2,2,true,1,true,,4000,false,false,,true
          3,3,false,0,,true,90,true,false,,false
          4,4,false,0,,true,800,false,false,,false
          5,5,false,0,,,10,true,true,true,false
          6,6,false,0,,,10,true,true,false,false
          7,7,true,1,,,,,,,true
          7,8,true,1,,,,,,,true
          8,9,true,1,,,1200,false,false,,false
      - {input: ref('score_weights'), rows: []}
      - *no_bars
      - *no_objections
    expect:
      rows:
        - {noco_record_id: 1, caution: "may_have_moved"}
        - {noco_record_id: 2, caution: null}
        - {noco_record_id: 3, caution: "may_be_renamed"}
        - {noco_record_id: 4, caution: null}
        - {noco_record_id: 5, caution: "same_trade_on_spot"}
        - {noco_record_id: 6, caution: null}
        - {noco_record_id: 7, caution: "may_be_same_branch"}
        - {noco_record_id: 7, caution: "may_be_same_branch"}
        - {noco_record_id: 8, caution: null}
