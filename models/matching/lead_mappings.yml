models:
  - name: lead_mappings
    description: >
      One row for each lead that is tied to one of the region's objects: the ledger's active mappings, and the
      adoptions that this build makes. No object has two.
    config: {contract: {enforced: true}}
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id]
    columns:
      - name: mapping_id
        data_type: bigint
        description: The mapping's id in `ledger.noco_lead_mapping`. Null for an adoption that this build makes.
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: adoption_outcome
        data_type: text
        description: "`exact` by an id, `high_confidence` by other values, or `remapped` from another object."
      - name: adoption_rule
        data_type: text
        description: "{{ doc('matching_adoption_rule') }}"
      - name: confidence
        data_type: numeric
        description: "{{ doc('matching_confidence') }}"
      - name: has_lead
        data_type: boolean
        description: False when someone deleted or trashed the lead.
      - name: evidence_json
        data_type: jsonb
        description: >
          What the ledger keeps as the grounds of an adoption that this build makes. Null for a recorded mapping.

unit_tests:
  - name: only_an_unopposed_pair_is_adopted
    description: >
      A collision (3) and a remap (4) stay outside `noco_lead_mapping`. The ledger's mapping stands when its row is gone
      (5), and an ended one does not (6).
    model: lead_mappings
    given:
      - input: ref('proposed_adoptions')
        rows:
          - &proposed {noco_record_id: 1, osm_type: node, osm_id: 1, match_rank: 2, collisions: "{}", is_remap: false}
          - {<<: *proposed, noco_record_id: 2, match_rank: 6}
          - {<<: *proposed, noco_record_id: 3, collisions: "{a rival}"}
          - {<<: *proposed, noco_record_id: 4, match_rank: 3, is_remap: true}
      - input: ref('stg_mappings')
        rows:
          - {noco_record_id: 5, osm_type: node, osm_id: 1, adoption_outcome: exact, adoption_rule: created, active: true}
          - {noco_record_id: 6, osm_type: node, osm_id: 1, active: false}
      - {input: ref('region_objects'), rows: [{osm_type: node, osm_id: 1}]}
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: 1}]}
      - input: ref('region_leads')
        rows: &leads [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 3}, {noco_record_id: 4}]
      - {input: ref('stg_leads'), rows: *leads}
    expect:
      rows:
        - {noco_record_id: 1, adoption_outcome: exact, adoption_rule: rank_2, has_lead: true}
        - {noco_record_id: 2, adoption_outcome: high_confidence, adoption_rule: rank_6, has_lead: true}
        - {noco_record_id: 5, adoption_outcome: exact, adoption_rule: created, has_lead: false}
