models:
  - name: proposed_adoptions
    description: >
      One row for each unmapped lead and each object that it matches at its best rank from 1 to 6. The pair is adopted
      only if `collisions` is empty and it is no remap. Barred pairs are left out.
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
        description: "{{ doc('match_rank') }}"
      - name: confidence
        description: "{{ doc('matching_confidence') }}"
      - name: matched_fields
        description: "{{ doc('matching_matched_fields') }}"
      - name: is_remap
        description: The lead names another object than the one that it matches, so only a person may move it.
      - name: mapped_record_id
        description: The lead that the object is mapped to already. Null if the object is free.
      - name: is_object_taken
        description: That lead is still in the table.
      - name: rival_leads
        description: How many leads claim the object, this one included.
      - name: rival_objects
        description: How many objects the lead matches at this rank, this one included.
      - name: collisions
        description: Why the pair needs a person. Empty if it has no rival.
      - name: suggested_because
        description: >
          Why this lead should win the object: it alone fits no other, else an exact id, else the most workflow columns,
          else the oldest row. If the object is taken, it should be linked as a duplicate. Null for any other lead.
      - name: is_duplicate
        description: The lead is linked to the object's lead without a person.

unit_tests:
  - name: ranks_1_and_2_go_by_type_and_id
    description: >
      Exact OSM URL adoption with blank `osm_type`/`osm_id` (1). The same numeric OSM id across node, way and relation
      does not collide (2 to 4). Columns that contradict the URL propose both objects (5). Nothing is proposed for
      another scraper's own id (6), a trashed row (7) or an id that was never seen (8).
    model: proposed_adoptions
    given:
      - input: ref('region_leads')
        rows:
          - &osm_row {noco_record_id: 1, has_own_id: true, is_trashed: false, identity_conflict: false, workflow_count: 0, osm_type: node, osm_id: 1}
          - {<<: *osm_row, noco_record_id: 2, osm_id: 7, column_osm_type: node, column_osm_id: 7}
          - {<<: *osm_row, noco_record_id: 3, osm_type: way, osm_id: 7, column_osm_type: way, column_osm_id: 7}
          - {<<: *osm_row, noco_record_id: 4, osm_type: relation, osm_id: 7, column_osm_type: relation, column_osm_id: 7}
          - {<<: *osm_row, noco_record_id: 5, osm_id: 2, column_osm_type: node, column_osm_id: 3, identity_conflict: true}
          - {<<: *osm_row, noco_record_id: 6, osm_id: 4, has_own_id: false}
          - {<<: *osm_row, noco_record_id: 7, osm_id: 4, is_trashed: true}
          - {<<: *osm_row, noco_record_id: 8, osm_id: 404}
      - &objects
        input: ref('region_objects')
        rows:
          - {osm_type: node, osm_id: 1, name_keys: "{alba}"}
          - {osm_type: node, osm_id: 2, name_keys: "{alba}"}
          - {osm_type: node, osm_id: 3, name_keys: "{trinity}"}
          - {osm_type: node, osm_id: 4, name_keys: "{alba}"}
          - {osm_type: node, osm_id: 5}
          - {osm_type: node, osm_id: 7}
          - {osm_type: way, osm_id: 7}
          - {osm_type: relation, osm_id: 7}
      - {input: ref('exact_pairs'), rows: []}
      - {input: ref('barred_pairs'), rows: []}
      - {input: ref('standing_duplicates'), rows: []}
      - {input: ref('stg_mappings'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, osm_type: node, osm_id: 1, match_rank: 2, collisions: "{}"}
        - {noco_record_id: 2, osm_type: node, osm_id: 7, match_rank: 1, collisions: "{}"}
        - {noco_record_id: 3, osm_type: way, osm_id: 7, match_rank: 1, collisions: "{}"}
        - {noco_record_id: 4, osm_type: relation, osm_id: 7, match_rank: 1, collisions: "{}"}
        - {noco_record_id: 5, osm_type: node, osm_id: 2, match_rank: 1, collisions: "{ids_disagree}"}
        - {noco_record_id: 5, osm_type: node, osm_id: 3, match_rank: 1, collisions: "{ids_disagree}"}

  - name: rivals_collide_and_one_is_suggested
    description: >
      An exact id is suggested over more workflow (node 1). Website-domain adoption refuses multi-row collisions, and
      suggests the row with most workflow (node 2), else the oldest (node 3). A row that fits two objects has no
      suggestion (7).
    model: proposed_adoptions
    given:
      - input: ref('region_leads')
        rows:
          - {<<: *osm_row}
          - &other_row {noco_record_id: 2, has_own_id: false, is_trashed: false, identity_conflict: false, workflow_count: 1}
          - {<<: *other_row, noco_record_id: 3, workflow_count: 0, created_at: 2020-01-01}
          - {<<: *other_row, noco_record_id: 4, created_at: 2025-01-01}
          - {<<: *other_row, noco_record_id: 5, created_at: 2025-01-01}
          - {<<: *other_row, noco_record_id: 6, created_at: 2020-01-01}
          - {<<: *other_row, noco_record_id: 7}
      - *objects
      - input: ref('exact_pairs')
        rows:
          - &ranked {is_best: true, noco_record_id: 2, osm_type: node, osm_id: 1, match_rank: 3, objects_at_rank: 1, leads_at_rank: 1}
          - {<<: *ranked, noco_record_id: 3, osm_id: 2, match_rank: 4, leads_at_rank: 2}
          - {<<: *ranked, noco_record_id: 4, osm_id: 2, match_rank: 4, leads_at_rank: 2}
          - {<<: *ranked, noco_record_id: 5, osm_id: 3, leads_at_rank: 2}
          - {<<: *ranked, noco_record_id: 6, osm_id: 3, leads_at_rank: 2}
          - {<<: *ranked, noco_record_id: 7, osm_id: 4, objects_at_rank: 2}
          - {<<: *ranked, noco_record_id: 7, osm_id: 5, objects_at_rank: 2}
      - {input: ref('barred_pairs'), rows: []}
      - {input: ref('standing_duplicates'), rows: []}
      - {input: ref('stg_mappings'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, suggested_because: bears_id, collisions: "{several_leads_fit}"}
        - {noco_record_id: 2, osm_id: 1, suggested_because: null, collisions: "{several_leads_fit}"}
        - {noco_record_id: 3, osm_id: 2, suggested_because: null, collisions: "{several_leads_fit}"}
        - {noco_record_id: 4, osm_id: 2, suggested_because: most_work, collisions: "{several_leads_fit}"}
        - {noco_record_id: 5, osm_id: 3, suggested_because: null, collisions: "{several_leads_fit}"}
        - {noco_record_id: 6, osm_id: 3, suggested_because: oldest, collisions: "{several_leads_fit}"}
        - {noco_record_id: 7, osm_id: 4, suggested_because: null, collisions: "{fits_several}"}
        - {noco_record_id: 7, osm_id: 5, suggested_because: null, collisions: "{fits_several}"}

  - name: a_rejected_rival_does_not_hand_the_pair_to_the_other
    description: >
      The row that is left (2) and the object that is left (node 3) still need a person. After a detachment (4), which
      is how an object is given to another row, they do not (5).
    model: proposed_adoptions
    given:
      - input: ref('region_leads')
        rows:
          - {<<: *osm_row}
          - {<<: *osm_row, noco_record_id: 2}
          - {<<: *other_row, noco_record_id: 3}
          - {<<: *osm_row, noco_record_id: 4, osm_id: 4}
          - {<<: *osm_row, noco_record_id: 5, osm_id: 4}
      - *objects
      - input: ref('exact_pairs')
        rows:
          - {<<: *ranked, noco_record_id: 3, osm_id: 2, objects_at_rank: 2}
          - {<<: *ranked, noco_record_id: 3, osm_id: 3, objects_at_rank: 2}
      - input: ref('barred_pairs')
        rows:
          - {noco_record_id: 1, osm_type: node, osm_id: 1, rejected_kind: collision}
          - {noco_record_id: 3, osm_type: node, osm_id: 2, rejected_kind: collision}
          - {noco_record_id: 4, osm_type: node, osm_id: 4, ended_reason: detached}
      - {input: ref('standing_duplicates'), rows: []}
      - {input: ref('stg_mappings'), rows: []}
    expect:
      rows:
        - {noco_record_id: 2, osm_id: 1, suggested_because: bears_id, collisions: "{rival_rejected}"}
        - {noco_record_id: 3, osm_id: 3, suggested_because: same_details, collisions: "{rival_rejected}"}
        - {noco_record_id: 5, osm_id: 4, suggested_because: bears_id, collisions: "{}"}

  - name: only_a_clear_exact_match_is_linked_without_a_person
    description: >
      Nodes 1 to 4 have leads. Rank 3 is linked (1). A second row with the id (2) and a row whose own id is lost (3) are
      only suggested. Not even that where the row fits two objects (4), or the lead is the former tenant (5). Where
      someone removed the lead, the row is offered its place (6). A row that is linked already is left out (7).
    model: proposed_adoptions
    given:
      - input: ref('region_leads')
        rows:
          - {<<: *other_row, noco_record_id: 1, name_key: alba}
          - {<<: *osm_row, noco_record_id: 2, name_key: alba}
          - {<<: *osm_row, noco_record_id: 3, name_key: alba, osm_id: 404}
          - {<<: *other_row, noco_record_id: 4, name_key: alba}
          - {<<: *other_row, noco_record_id: 5, name_key: trinity}
          - {<<: *other_row, noco_record_id: 6, name_key: alba}
          - {<<: *osm_row, noco_record_id: 7, name_key: alba}
          - {noco_record_id: 11, mapping_id: 1, is_trashed: false, name_key: alba}
          - {noco_record_id: 12, mapping_id: 2, is_trashed: false, name_key: alba}
          - {noco_record_id: 13, mapping_id: 3, is_trashed: false, name_key: mccarthys}
          - {noco_record_id: 14, mapping_id: 4, is_trashed: true, name_key: alba}
      - *objects
      - input: ref('exact_pairs')
        rows:
          - {<<: *ranked, noco_record_id: 1}
          - {<<: *ranked, noco_record_id: 3}
          - {<<: *ranked, noco_record_id: 4, osm_id: 2, objects_at_rank: 2}
          - {<<: *ranked, noco_record_id: 5, osm_id: 3}
          - {<<: *ranked, noco_record_id: 6, osm_id: 4}
      - {input: ref('barred_pairs'), rows: []}
      - {input: ref('standing_duplicates'), rows: [{noco_record_id: 7}]}
      - input: ref('stg_mappings')
        rows:
          - {noco_record_id: 11, osm_type: node, osm_id: 1, active: true}
          - {noco_record_id: 12, osm_type: node, osm_id: 2, active: true}
          - {noco_record_id: 13, osm_type: node, osm_id: 3, active: true}
          - {noco_record_id: 14, osm_type: node, osm_id: 4, active: true}
    expect:
      rows:
        - {noco_record_id: 1, is_duplicate: true, suggested_because: second_row, is_remap: false, is_object_taken: true}
        - {noco_record_id: 2, is_duplicate: false, suggested_because: second_row, is_remap: false, is_object_taken: true}
        - {noco_record_id: 3, is_duplicate: false, suggested_because: second_row, is_remap: true, is_object_taken: true}
        - {noco_record_id: 4, is_duplicate: false, suggested_because: null, is_remap: false, is_object_taken: true}
        - {noco_record_id: 5, is_duplicate: false, suggested_because: null, is_remap: false, is_object_taken: true}
        - {noco_record_id: 6, is_duplicate: false, suggested_because: same_details, is_remap: false, is_object_taken: false}
