models:
  - name: adoption_doubts
    description: >
      One row for each kind of doubt about which object a lead is: collisions, and leads whose own id is not found
      but which match another object.
    data_tests:
      - grain:
          arguments:
            columns: [kind, noco_record_id, osm_type, osm_id]
    columns:
      - name: kind
        description: "{{ doc('matching_kind') }}"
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
      - name: suggested_because
        description: "{{ doc('matching_suggested_because') }}"
      - name: concerns_mapping
        description: "{{ doc('matching_concerns_mapping') }}"
      - name: reasons
        description: "{{ doc('matching_reasons') }}"
      - name: details
        description: What the evidence adds for this kind, such as the number of rivals or the distance.

unit_tests:
  - name: what_is_not_adopted_or_linked_is_asked
    description: >
      An adoption (1) and a link (2) ask nothing. A row whose id is lost is a remap (4), or a duplicate if the object has
      a lead (5).
    model: adoption_doubts
    given:
      - input: ref('proposed_adoptions')
        rows:
          - &proposed {noco_record_id: 1, osm_type: node, osm_id: 1, collisions: "{}", is_remap: false, is_duplicate: false, is_object_taken: false, suggested_because: oldest}
          - {<<: *proposed, noco_record_id: 2, osm_id: 2, collisions: "{taken}", is_duplicate: true, is_object_taken: true}
          - {<<: *proposed, noco_record_id: 3, osm_id: 3, collisions: "{a rival}"}
          - {<<: *proposed, noco_record_id: 4, osm_id: 4, is_remap: true}
          - {<<: *proposed, noco_record_id: 5, osm_id: 2, is_remap: true, is_object_taken: true}
      - {input: ref('region_leads'), rows: []}
      - {input: ref('lead_mappings'), rows: [{noco_record_id: 12, osm_type: node, osm_id: 2, has_lead: true}]}
      - {input: ref('stg_mappings'), rows: []}
      - {input: ref('barred_pairs'), rows: []}
      - {input: ref('wanted_objects'), rows: []}
      - {input: "source('ledger', 'noco_lead_mapping')", rows: []}
    expect:
      rows:
        - {noco_record_id: 3, osm_id: 3, kind: collision, suggested_because: oldest}
        - {noco_record_id: 4, osm_id: 4, kind: remap, suggested_because: oldest}
        - {noco_record_id: 5, osm_id: 2, kind: duplicate, suggested_because: oldest}

  - name: a_row_that_names_another_object_than_its_own_collides
    description: >
      An id that a mapped row did not name before is a collision (1). The id that it kept through a remap is history (2).
      A detached row that still names its object stands in the way of a create (3).
    model: adoption_doubts
    given:
      - input: ref('region_leads')
        rows:
          - &naming {noco_record_id: 1, mapping_id: 1, has_own_id: true, is_trashed: false, url_osm_type: node, url_osm_id: 1}
          - {<<: *naming, noco_record_id: 2, mapping_id: 2, url_osm_id: 2}
          - {<<: *naming, noco_record_id: 3, mapping_id: null, url_osm_id: 3}
      - input: ref('stg_mappings')
        rows: [{mapping_id: 1, osm_type: way, osm_id: 1}, {mapping_id: 2, osm_type: way, osm_id: 2}]
      - {input: "source('ledger', 'noco_lead_mapping')", rows: [{noco_record_id: 2, osm_type: node, osm_id: 2}]}
      - {input: ref('barred_pairs'), rows: [{noco_record_id: 3, osm_type: node, osm_id: 3, ended_reason: detached}]}
      - {input: ref('wanted_objects'), rows: [{osm_type: node, osm_id: 3}]}
      - {input: ref('proposed_adoptions'), rows: []}
      - {input: ref('lead_mappings'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, kind: collision, concerns_mapping: true}
        - {noco_record_id: 3, kind: collision, concerns_mapping: false}
