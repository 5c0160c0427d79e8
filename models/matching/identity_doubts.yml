models:
  - name: identity_doubts
    description: >
      One row for each reason to doubt that an object is the business that it seems: remaps, duplicates, re-used ids,
      and objects whose lead was deleted. One pair may have several reasons, of which `candidates` keeps one.
    data_tests:
      - grain:
          arguments:
            columns: [kind, noco_record_id, osm_type, osm_id, reasons, details]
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
        description: Always null, since no rank raises these.
      - name: confidence
        description: "{{ doc('matching_confidence') }}"
      - name: suggested_because
        description: "{{ doc('matching_suggested_because') }}"
      - name: concerns_mapping
        description: "{{ doc('matching_concerns_mapping') }}"
      - name: reasons
        description: "{{ doc('matching_reasons') }}"
      - name: details
        description: What the evidence adds for this kind, such as the earlier object, the distance or the tombstone.

unit_tests:
  - name: a_likeness_is_a_remap_only_from_an_ended_object_to_a_free_one
    description: >
      The best successor is suggested (1), unless the old id last carried another business (3). A successor that has a
      lead (2) and a second object of a live business (4) are duplicates. Without its row, the lead was removed (5).
      A duplicate is suggested (4), but not where two leads fit the object (6, 7). Nothing unlikely is (8, 10).
    model: identity_doubts
    given:
      - input: ref('business_pairs')
        rows:
          - &ended {standing: ended, noco_record_id: 1, osm_type: way, osm_id: 1, score: 1, is_likely: true}
          - {<<: *ended, osm_id: 11, score: 0.6}
          - {<<: *ended, noco_record_id: 2, osm_id: 2}
          - {<<: *ended, noco_record_id: 3, osm_id: 3}
          - {<<: *ended, noco_record_id: 4, osm_id: 4, standing: mapped}
          - {<<: *ended, noco_record_id: 5, osm_id: 5}
          - {<<: *ended, noco_record_id: 6, osm_id: 6, standing: mapped}
          - {<<: *ended, noco_record_id: 7, osm_id: 6, standing: mapped}
          - {<<: *ended, noco_record_id: 8, osm_id: 8, standing: mapped, is_likely: false}
          - {<<: *ended, noco_record_id: 10, osm_id: 10, is_likely: false}
      - {input: ref('lead_mappings'), rows: [{noco_record_id: 9, osm_type: way, osm_id: 2, has_lead: true}]}
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, is_trashed: false}
          - {noco_record_id: 2, is_trashed: false}
          - {noco_record_id: 3, is_trashed: false}
          - {noco_record_id: 4, is_trashed: false}
          - {noco_record_id: 6, is_trashed: false}
          - {noco_record_id: 7, is_trashed: false}
          - {noco_record_id: 8, is_trashed: false}
          - {noco_record_id: 10, is_trashed: false}
      - {input: ref('reused_ids'), rows: [{noco_record_id: 3, is_in_use: false, is_rebrand: false}]}
      - {input: ref('wanted_objects'), rows: []}
      - {input: "source('ledger', 'osm_lead_tombstone')", rows: []}
      - &no_changes {input: "source('ledger', 'lead_change')", rows: []}
      - &no_mappings {input: "source('ledger', 'noco_lead_mapping')", rows: []}
      - &no_rows {input: ref('stg_leads'), rows: []}
      - &no_answers {input: ref('stg_decided_candidates'), rows: []}
      - &no_fates {input: ref('object_fates'), rows: []}
      - &no_payloads {input: ref('object_payloads'), rows: []}
      - &no_links {input: ref('standing_duplicates'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, kind: remap, suggested_because: likely_successor, concerns_mapping: true}
        - {noco_record_id: 1, osm_id: 11, kind: remap, suggested_because: null, concerns_mapping: true}
        - {noco_record_id: 2, osm_id: 2, kind: duplicate, suggested_because: null, concerns_mapping: true}
        - {noco_record_id: 3, osm_id: 3, kind: remap, suggested_because: null, concerns_mapping: true}
        - {noco_record_id: 4, osm_id: 4, kind: duplicate, suggested_because: drawn_twice, concerns_mapping: false}
        - {noco_record_id: 5, osm_id: 5, kind: removed_lead, suggested_because: null, concerns_mapping: false}
        - {noco_record_id: 6, osm_id: 6, kind: duplicate, suggested_because: null, concerns_mapping: false}
        - {noco_record_id: 7, osm_id: 6, kind: duplicate, suggested_because: null, concerns_mapping: false}
        - {noco_record_id: 8, osm_id: 8, kind: duplicate, suggested_because: null, concerns_mapping: false}
        - {noco_record_id: 10, osm_id: 10, kind: remap, suggested_because: null, concerns_mapping: true}

  - name: a_deleted_lead_is_not_created_again_unasked
    description: >
      A tombstoned source is not recreated on the next refresh (1), until the tombstone is superseded (2). Nor is a
      mapped lead that someone deleted (3) or a row in the trash (4), unless the object has another lead (5).
    model: identity_doubts
    given:
      - input: source('ledger', 'osm_lead_tombstone')
        rows:
          - {previous_noco_record_id: 1, prior_osm_identities: '[{"osm_type": "node", "osm_id": 1}]'}
          - {previous_noco_record_id: 2, prior_osm_identities: '[{"osm_type": "node", "osm_id": 2}]', superseded_at: 2026-01-01}
      - input: ref('lead_mappings')
        rows:
          - {noco_record_id: 3, osm_type: node, osm_id: 3, has_lead: false}
          - {noco_record_id: 9, osm_type: node, osm_id: 5, has_lead: true}
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, osm_type: node, osm_id: 1, has_own_id: true, is_trashed: true}
          - {noco_record_id: 4, osm_type: node, osm_id: 4, has_own_id: true, is_trashed: true}
          - {noco_record_id: 5, osm_type: node, osm_id: 5, has_own_id: true, is_trashed: true}
      - input: ref('wanted_objects')
        format: sql
        rows: select 'node' as osm_type, generate_series(1, 5) as osm_id
      - {input: ref('business_pairs'), rows: []}
      - {input: ref('reused_ids'), rows: []}
      - *no_changes
      - *no_mappings
      - *no_rows
      - *no_answers
      - *no_fates
      - *no_payloads
      - *no_links
    expect:
      rows:
        - {noco_record_id: 1, kind: tombstone}
        - {noco_record_id: 3, kind: removed_lead}
        - {noco_record_id: 4, kind: removed_lead}

  - name: an_osm_lead_is_offered_the_object_and_asked_if_it_has_ended
    description: >
      A person called 1 and 2 duplicates, of Google's row 8 and of the OSM lead 9. Nobody has said so of 3. The tags of
      4 to 7 speak both ways, but 5 is Google's, the object of 6 has another name, and 7 lives on in another lead.
    model: identity_doubts
    given:
      - input: ref('business_pairs')
        rows:
          - {<<: *ended}
          - {<<: *ended, noco_record_id: 2, osm_id: 2}
          - {<<: *ended, noco_record_id: 3}
      - input: ref('lead_mappings')
        rows:
          - {noco_record_id: 8, osm_type: way, osm_id: 1, has_lead: true}
          - {noco_record_id: 9, osm_type: way, osm_id: 2, has_lead: true}
      - input: ref('region_leads')
        format: sql
        rows: |
          select
              n as noco_record_id, n not in (5, 8) as is_osm_source, false as is_trashed, false as has_own_id,
              null as osm_type, null::bigint as osm_id, null::bigint as mapping_id
          from generate_series(1, 9) as n
      - input: ref('stg_decided_candidates')
        rows:
          - {noco_record_id: 1, osm_type: way, osm_id: 1, kind: duplicate, decision: accepted}
          - {noco_record_id: 2, osm_type: way, osm_id: 2, kind: duplicate, decision: accepted}
      - input: ref('object_fates')
        format: sql
        rows: |
          select n as noco_record_id, 'node' as osm_type, 4 as osm_id, 'trade_lost' as doubt, null as closing_tag,
              null as doubted_tags, null as doubt_key, 'tradeless' as object_state
          from generate_series(4, 7) as n
      - {input: ref('object_payloads'), rows: [{osm_type: node, osm_id: 4, tags: {name: Alba}}]}
      - {input: ref('reused_ids'), rows: [{noco_record_id: 6, is_in_use: true}]}
      - {input: ref('standing_duplicates'), rows: [{noco_record_id: 7}]}
      - {input: ref('wanted_objects'), rows: []}
      - {input: "source('ledger', 'osm_lead_tombstone')", rows: []}
      - *no_changes
      - *no_mappings
      - *no_rows
    expect:
      rows:
        - {noco_record_id: 1, kind: duplicate}
        - {noco_record_id: 1, kind: handover}
        - {noco_record_id: 2, kind: duplicate}
        - {noco_record_id: 3, kind: duplicate}
        - {noco_record_id: 4, kind: ended}
        - {noco_record_id: 6, kind: reused_id}
