models:
  - name: lead_coverage
    description: One row for each of the region's OSM leads, with what keeps it from being kept current.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: limited_by
        data_type: text
        description: A rule of the seed `coverage_limits`. Null if the lead is kept current.
      - name: unnamed_user
        data_type: text
        description: "{{ doc('leads_unnamed_user') }}"
      - name: is_outside_profiles
        data_type: boolean
        description: Its object is a business that none of the region's profiles takes.

unit_tests:
  - name: an_unmapped_lead_is_limited_by_what_keeps_it_from_its_object
    description: 5 was released for a new tenant. Another source wrote 6, and 7 is in the trash.
    model: lead_coverage
    given:
      - input: ref('int_leads_inspected')
        rows:
          - &lead {noco_record_id: 1, is_osm_source: true, is_trashed: false, belongs_elsewhere: false}
          - {<<: *lead, noco_record_id: 2, has_own_id: true, is_own_id_here: false}
          - {<<: *lead, noco_record_id: 3, has_own_id: true, is_own_id_here: true, osm_type: node, osm_id: 9}
          - {<<: *lead, noco_record_id: 4}
          - {<<: *lead, noco_record_id: 5}
          - {<<: *lead, noco_record_id: 6, is_osm_source: false}
          - {<<: *lead, noco_record_id: 7, is_trashed: true}
      - input: ref('questions')
        rows: [{noco_record_id: 1}]
      - input: ref('lead_mappings')
        rows: [{noco_record_id: 9, osm_type: node, osm_id: 9}]
      - input: ref('int_leads_replaced')
        rows: [{noco_record_id: 5}]
      - {input: ref('candidates'), rows: []}
      - {input: ref('int_leads_traced'), rows: []}
      - {input: ref('int_leads_owned'), rows: []}
      - {input: ref('source_presence'), rows: []}
      - {input: ref('int_objects_wanted'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, limited_by: open_question}
        - {noco_record_id: 2, limited_by: id_not_found}
        - {noco_record_id: 3, limited_by: duplicate}
        - {noco_record_id: 4, limited_by: no_object}
        - {noco_record_id: 5, limited_by: null}

  - name: a_mapped_lead_is_limited_by_owners_questions_or_its_object
    description: A business that no profile takes is kept current all the same.
    model: lead_coverage
    given:
      - input: ref('int_leads_inspected')
        format: sql
        rows: |
          select
              n as noco_record_id, true as is_osm_source, false as is_trashed, false as belongs_elsewhere,
              true as has_own_id, true as is_own_id_here, 'node' as osm_type, n as osm_id
          from generate_series(1, 11) as n
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 11) as n
      - input: ref('int_leads_owned')
        rows:
          - {noco_record_id: 1, is_mostly_owned: false, main_class: manual_owned, unnamed_user: ann@example.org}
          - {noco_record_id: 2, is_mostly_owned: false, main_evidence: downstream use could not be looked up}
          - {noco_record_id: 3, is_mostly_owned: false, main_class: enrichment_owned}
          - {noco_record_id: 4, is_mostly_owned: false, main_class: manual_owned}
          - {noco_record_id: 5, is_mostly_owned: false, main_class: unknown}
          - {noco_record_id: 10, is_mostly_owned: true, main_class: manual_owned}
      - input: ref('candidates')
        rows: [{noco_record_id: 6, holds_lead: true}, {noco_record_id: 10, holds_lead: false}]
      - input: ref('source_presence')
        rows: [{osm_type: node, osm_id: 7, completeness_status: unknown}]
      - input: ref('int_leads_traced')
        rows:
          - {noco_record_id: 8, object_state: unnamed}
          - {noco_record_id: 9, object_state: unknown_kind}
          - {noco_record_id: 10, object_state: business}
          - {noco_record_id: 11, object_state: business}
      - input: ref('int_objects_wanted')
        rows: [{osm_type: node, osm_id: 10}]
      - {input: ref('questions'), rows: []}
      - {input: ref('int_leads_replaced'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, limited_by: unnamed_user, is_outside_profiles: false}
        - {noco_record_id: 2, limited_by: downstream_unknown, is_outside_profiles: false}
        - {noco_record_id: 3, limited_by: in_use, is_outside_profiles: false}
        - {noco_record_id: 4, limited_by: edited, is_outside_profiles: false}
        - {noco_record_id: 5, limited_by: unproven, is_outside_profiles: false}
        - {noco_record_id: 6, limited_by: open_question, is_outside_profiles: false}
        - {noco_record_id: 7, limited_by: absence_uncertain, is_outside_profiles: false}
        - {noco_record_id: 8, limited_by: unnamed, is_outside_profiles: false}
        - {noco_record_id: 9, limited_by: unknown_kind, is_outside_profiles: false}
        - {noco_record_id: 10, limited_by: null, is_outside_profiles: false}
        - {noco_record_id: 11, limited_by: null, is_outside_profiles: true}
