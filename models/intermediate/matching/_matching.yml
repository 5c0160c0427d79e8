models:
  - name: int_objects_keyed
    description: >
      One row for each object ever seen in the region, with the lead fields and normalised keys of the last
      payload in which it was a business, and whether it is a branch of a chain.
  - name: int_objects_to_match
    description: One row for each of today's businesses, with its keys.
  - name: int_leads_inspected
    description: >
      One row for each lead that names or is mapped to one of the region's objects, lies in one of its countries,
      or has no country and shares a name or site with an object. `belongs_elsewhere` marks another region's lead.
  - name: int_pairs_barred
    description: >
      One row for each lead and object that a person parted: for good by detaching, or by a rejection while the
      compared values stay.
  - name: int_leads_to_match
    description: One row for each lead that ranks 3 to 8 look at, with its keys and any position that can be had.
  - name: int_adoptions_proposed
    description: >
      One row for each unmapped lead and each object at its best rank from 1 to 6. It is adopted only if
      `collisions` is empty and it is no remap.
  - name: int_businesses_known
    description: >
      One row for each description of a business that has a lead, had one, or is about to get one. `standing` is
      mapped, ended (its object is gone or stripped),
      contested (its row is in a collision), tombstone or wanted.
  - name: int_businesses_paired
    description: One row for each known business and each other live object that is likely the same business.
  - name: int_questions_on_adoption
    description: Collisions, similar pairs, and rows whose own id is not found but which match another object.
  - name: int_questions_on_identity
    description: Remaps, duplicates, re-used ids, and objects whose lead was deleted by us or by someone else.
  - name: int_remaps_open
    description: One row for each mapped object whose possible successor waits for a person.

unit_tests:
  - name: an_exact_row_is_suggested_over_one_with_more_workflow
    description: Two rows for one object collide whatever their ranks, and a lone row does not.
    model: int_adoptions_proposed
    given:
      - input: ref('int_leads_inspected')
        rows:
          - {noco_record_id: 1, is_trashed: false, identity_conflict: false, has_own_id: false, workflow_columns: "{Blocked}"}
          - {noco_record_id: 2, is_trashed: false, identity_conflict: false, has_own_id: true, workflow_columns: "{}", osm_type: node, osm_id: 7}
          - {noco_record_id: 3, is_trashed: false, identity_conflict: false, has_own_id: true, workflow_columns: "{}", osm_type: way, osm_id: 7}
      - input: ref('int_objects_keyed')
        rows:
          - {osm_type: node, osm_id: 7}
          - {osm_type: way, osm_id: 7}
      - input: ref('int_pairs_ranked')
        rows:
          - {noco_record_id: 1, osm_type: node, osm_id: 7, match_rank: 3, objects_at_rank: 1, leads_at_rank: 1}
      - input: ref('int_pairs_barred')
        rows: []
      - input: ref('stg_mappings')
        rows: []
    expect:
      rows:
        - {noco_record_id: 1, rival_leads: 2, is_suggested: false}
        - {noco_record_id: 2, rival_leads: 2, is_suggested: true}
        - {noco_record_id: 3, rival_leads: 1, is_suggested: true}
