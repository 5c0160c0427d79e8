models:
  - name: lead_standings
    description: >
      One row for each of the region's leads that is not in the trash, with what keeps it from being kept current and
      whether its business is gone.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: lat
        data_type: double precision
        description: The row's own latitude.
      - name: lon
        data_type: double precision
        description: The row's own longitude.
      - name: country
        data_type: text
        description: "{{ doc('country') }}"
      - name: claim
        data_type: smallint
        description: >
          How much the lead is this region's. 1 is mapped here, 2 names or doubles an object here, 3 is only inspected,
          and 4 has its object elsewhere.
      - name: limited_by
        data_type: text
        description: >
          What keeps it from being kept current. It is a rule of the seed `coverage_limits`, `other_source`, or
          `other_region` where the region of its object has no plan yet.
      - name: is_counted
        data_type: boolean
        description: It is one of the region's own OSM leads, whose share that is kept current is the region's coverage.
      - name: unnamed_user
        data_type: text
        description: "{{ doc('leads_unnamed_user') }}"
      - name: is_outside_profiles
        data_type: boolean
        description: Its object is a business that none of the region's profiles takes.
      - name: gone_reason
        data_type: text
        description: Why OSM says that the business is gone. Null if it does not.
      - name: kept_because
        data_type: text
        description: Why a lead whose business is gone is still in the table.

unit_tests:
  - name: a_lead_has_a_claim_a_limit_and_why_it_is_gone
    description: Leads 1 to 5 are mapped, and 5 may have moved. 6 was replaced, 7 is a duplicate, and 10 is in the trash.
    model: lead_standings
    overrides: {macros: {drafted_actions: "select 3 as noco_record_id, 'delete' as kind, array['rejected'] as holds"}}
    given:
      - input: ref('region_leads')
        format: sql
        rows: |
          select
              n as noco_record_id, null::float as lat, null::float as lon, n <> 2 as is_osm_source, n = 10 as is_trashed,
              n = 8 as belongs_elsewhere, false as is_own_id_here, 'MC' as country, false as has_own_id,
              'node' as osm_type, case n when 7 then 5 end as osm_id
          from generate_series(1, 10) as n
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 5) as n
      - input: ref('source_presence')
        format: sql
        rows: |
          select 'node' as osm_type, n as osm_id, case when n < 4 then 'stale_confirmed' else 'present' end as source_presence_state,
              'complete' as completeness_status
          from generate_series(1, 5) as n
      - input: ref('lead_fates')
        rows:
          - &stale {noco_record_id: 1, gone_reason: it is confirmed to be off the map, may_have_moved: false}
          - {<<: *stale, noco_record_id: 2}
          - {<<: *stale, noco_record_id: 3}
          - {<<: *stale, noco_record_id: 4, gone_reason: the map shows it as closed}
          - {<<: *stale, noco_record_id: 5, may_have_moved: true}
      - {input: ref('replaced_leads'), rows: [{noco_record_id: 6}]}
      - {input: ref('lead_duplicates'), rows: [{noco_record_id: 7}]}
      - &no_fates {input: ref('object_fates'), rows: []}
      - &no_owners {input: ref('field_claims'), rows: []}
      - &no_questions {input: ref('questions'), rows: []}
      - &no_candidates {input: ref('answered_doubts'), rows: []}
      - &none_wanted {input: ref('profile_eligibility'), rows: []}
      - input: ref('lead_protections')
        format: sql
        rows: |
          select 2 as noco_record_id, array['another source', 'edited'] as reasons
    expect:
      rows:
        - &gone
          noco_record_id: 1
          claim: 1
          limited_by: null
          gone_reason: it is confirmed to be off the map
          kept_because: its delete waits for a person
        - {<<: *gone, noco_record_id: 2, limited_by: other_source, kept_because: "another source, edited"}
        - {<<: *gone, noco_record_id: 3, kept_because: rejected}
        - &closed
          <<: *gone
          noco_record_id: 4
          gone_reason: the map shows it as closed
          kept_because: it is not confirmed to be off the map
        - &open {<<: *gone, noco_record_id: 5, gone_reason: null, kept_because: null}
        - {<<: *closed, noco_record_id: 6, gone_reason: another business has its place}
        - {<<: *open, noco_record_id: 7, claim: 2, limited_by: duplicate}
        - {<<: *open, noco_record_id: 8, claim: 4, limited_by: other_region}
        - {<<: *open, noco_record_id: 9, claim: 3, limited_by: no_object}

  - name: an_unmapped_lead_is_limited_by_what_keeps_it_from_its_object
    description: 5 was released for a new tenant. Another source wrote 6, and 7 is in the trash.
    model: lead_standings
    overrides: &no_drafts {macros: {drafted_actions: "select 0 as noco_record_id, '' as kind, '{}'::text[] as holds"}}
    given:
      - input: ref('region_leads')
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
      - input: ref('replaced_leads')
        rows: [{noco_record_id: 5}]
      - *no_candidates
      - *no_fates
      - *no_owners
      - {input: ref('source_presence'), rows: []}
      - *none_wanted
      - {input: ref('lead_fates'), rows: []}
      - {input: ref('lead_duplicates'), rows: []}
      - {input: ref('lead_protections'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, limited_by: open_question}
        - {noco_record_id: 2, limited_by: id_not_found}
        - {noco_record_id: 3, limited_by: duplicate}
        - {noco_record_id: 4, limited_by: no_object}
        - {noco_record_id: 5, limited_by: null}
        - {noco_record_id: 6, limited_by: other_source}

  - name: a_mapped_lead_is_limited_by_owners_questions_or_its_object
    description: A business that no profile takes is kept current all the same.
    model: lead_standings
    overrides: *no_drafts
    given:
      - input: ref('region_leads')
        format: sql
        rows: |
          select
              n as noco_record_id, true as is_osm_source, false as is_trashed, false as belongs_elsewhere,
              true as has_own_id, true as is_own_id_here, 'node' as osm_type, n as osm_id,
              null::float as lat, null::float as lon, 'MC' as country
          from generate_series(1, 11) as n
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 11) as n
      - input: ref('field_claims')
        rows:
          - {noco_record_id: 1, provenance_class: manual_owned, reason: person_created, is_by_unnamed_user: true}
          - {noco_record_id: 2, provenance_class: unknown, reason: downstream_unknown}
          - {noco_record_id: 3, provenance_class: enrichment_owned, reason: used_downstream, field: name}
          - {noco_record_id: 4, provenance_class: manual_owned, reason: person_wrote_unknown_fields}
          - {noco_record_id: 5, provenance_class: unknown, reason: no_baseline}
          - {noco_record_id: 10, provenance_class: manual_owned, reason: person_wrote, field: phone}
      - input: ref('answered_doubts')
        rows: [{noco_record_id: 6, holds_lead: true}, {noco_record_id: 10, holds_lead: false}]
      - input: ref('source_presence')
        rows: [{osm_type: node, osm_id: 7, completeness_status: unknown}]
      - input: ref('object_fates')
        rows:
          - {noco_record_id: 8, object_state: unnamed}
          - {noco_record_id: 9, object_state: unknown_kind}
          - {noco_record_id: 10, object_state: business}
          - {noco_record_id: 11, object_state: business}
      - input: ref('profile_eligibility')
        rows:
          - {osm_type: node, osm_id: 10, eligibility_state: excluded, rule_evidence_json: {state_inside: active}}
          - {osm_type: node, osm_id: 11, eligibility_state: out_of_scope}
      - *no_questions
      - {input: ref('replaced_leads'), rows: []}
      - {input: ref('lead_fates'), rows: []}
      - {input: ref('lead_duplicates'), rows: []}
      - {input: ref('lead_protections'), rows: []}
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
