models:
  - name: lead_objections
    description: >
      One row for each thing that stands against a lead's deletion, by the check that finds it. A lead without a row
      passes all twelve.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, safety_check, reason, subject]
            nullable: [subject]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: safety_check
        description: "{{ doc('leads_safety_check') }}"
      - name: result
        description: "`protected`, or `unknown` where evidence is lacking."
      - name: reason
        description: "{{ doc('leads_reason') }}"
      - name: subject
        description: "{{ doc('leads_subject') }}"
      - name: fields
        description: The fields that it is about, if it is about some.

unit_tests:
  - name: an_untouched_stale_row_is_safe_only_with_complete_evidence
    description: Nothing stands against lead 0. Each other lead differs from it in one fact.
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - &lead
            noco_record_id: 0
            osm_type: node
            osm_id: 1
            source: OSM
            is_mapped: true
            has_baseline: true
            is_trashed: false
            has_foreign_row_meta: false
            comments: 0
            downstream_state: read
          - {<<: *lead, noco_record_id: 1, is_mapped: null}
          - {<<: *lead, noco_record_id: 2, has_baseline: null}
          - {<<: *lead, noco_record_id: 3, osm_id: 2}
          - {<<: *lead, noco_record_id: 4, comments: null}
          - {<<: *lead, noco_record_id: 5, is_trashed: true}
          - {<<: *lead, noco_record_id: 6, source: gmaps}
          - {<<: *lead, noco_record_id: 7, source: null}
      - &stale {input: ref('source_presence'), rows: [{osm_type: node, osm_id: 1, source_presence_state: stale_confirmed}]}
      - &no_doubts {input: ref('answered_doubts'), rows: []}
      - &no_claims {input: ref('field_claims'), rows: []}
      - &no_writes {input: ref('lead_writes'), rows: []}
      - &no_matches {input: ref('downstream_matches'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, safety_check: source_identity, result: unknown, reason: no_mapping}
        - {noco_record_id: 2, safety_check: source_identity, result: unknown, reason: no_baseline}
        - {noco_record_id: 3, safety_check: source_staleness, result: unknown, reason: presence_unknown}
        - {noco_record_id: 4, safety_check: manual_edits, result: unknown, reason: comments_unreadable}
        - {noco_record_id: 5, safety_check: row_state, result: unknown, reason: trashed}
        - {noco_record_id: 6, safety_check: source_identity, result: unknown, reason: other_source}
        - {noco_record_id: 7, safety_check: source_identity, result: unknown, reason: no_source}

  - name: remap_candidate_prevents_deletion
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1}
          - {<<: *lead, noco_record_id: 2, osm_id: 2}
      - input: ref('source_presence')
        rows:
          - {osm_type: node, osm_id: 1, source_presence_state: stale_confirmed, extract_metadata_json: {holds: []}}
          - {osm_type: node, osm_id: 2, source_presence_state: remap_candidate, extract_metadata_json: {holds: []}}
      - input: ref('answered_doubts')
        rows:
          - {noco_record_id: 1, kind: remap, holds_lead: true}
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: source_identity, result: protected, reason: open_question}
        - {noco_record_id: 2, safety_check: source_staleness, result: protected, reason: not_stale}

  - name: only_a_confirmed_absence_is_stale
    description: An absence that must wait is protected, and one that proves nothing is unknown.
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, osm_id: 1}
          - {<<: *lead, noco_record_id: 2, osm_id: 2}
          - {<<: *lead, noco_record_id: 3, osm_id: 3}
          - {<<: *lead, noco_record_id: 4, osm_id: 4}
      - input: ref('source_presence')
        rows:
          - {osm_type: node, osm_id: 1, source_presence_state: missing, extract_metadata_json: {holds: [too_few_snapshots]}}
          - {osm_type: node, osm_id: 2, source_presence_state: deleted_in_osm, extract_metadata_json: {holds: [too_recent]}}
          - {osm_type: node, osm_id: 3, source_presence_state: missing, extract_metadata_json: {holds: [present_in_other_region]}}
          - {osm_type: node, osm_id: 4, source_presence_state: missing, extract_metadata_json: {holds: [outside_boundary]}}
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: source_staleness, result: protected, reason: not_stale}
        - {noco_record_id: 2, safety_check: source_staleness, result: protected, reason: not_stale}
        - {noco_record_id: 3, safety_check: source_staleness, result: protected, reason: not_stale}
        - {noco_record_id: 4, safety_check: source_staleness, result: unknown, reason: not_stale}

  - name: a_clean_up_waives_staleness_and_no_other_check
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, osm_id: 2, waives_staleness: true}
          - {<<: *lead, noco_record_id: 2, osm_id: 2, waives_staleness: true, comments: 1}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 2, safety_check: manual_edits, result: protected, reason: commented}

  - name: legacy_rows_without_complete_baseline_evidence_are_protected
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1}
      - *stale
      - *no_doubts
      - input: ref('field_claims')
        rows:
          - {noco_record_id: 1, field: phone, reason: never_proven}
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: source_values, result: protected, reason: never_proven}

  - name: a_value_that_is_not_the_sources_protects
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1}
          - {<<: *lead, noco_record_id: 2, other_source_columns: [place_id]}
          - {<<: *lead, noco_record_id: 3, added_columns: [Notes]}
      - *stale
      - *no_doubts
      - input: ref('field_claims')
        rows:
          - {noco_record_id: 1, field: phone, reason: unexplained_value}
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: source_values, result: protected, reason: unexplained_value}
        - {noco_record_id: 2, safety_check: source_values, result: protected, reason: others_values}
        - {noco_record_id: 3, safety_check: source_values, result: protected, reason: added_column}

  - name: rows_with_any_website_workflow_field_are_protected
    description: Two of the statuses are locks too.
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, workflow_columns: [Website_Found_By_Scraper]}
          - {<<: *lead, noco_record_id: 2, workflow_columns: [website_last_checked_at]}
          - {<<: *lead, noco_record_id: 3, workflow_columns: [website_enrichment_reason]}
          - {<<: *lead, noco_record_id: 4, workflow_columns: [Website_Review_Candidates]}
          - {<<: *lead, noco_record_id: 5, workflow_columns: [Website_Review_Summary]}
          - {<<: *lead, noco_record_id: 6, workflow_columns: [Website_Review_Selected_URL]}
          - {<<: *lead, noco_record_id: 7, workflow_columns: [website_enrichment_status]}
          - {<<: *lead, noco_record_id: 8, workflow_columns: [Website_Review_Status]}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 2, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 3, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 4, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 5, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 6, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 7, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 8, safety_check: website_workflow, result: protected, reason: marker_set}
        - {noco_record_id: 7, safety_check: workflow_locks, result: protected, reason: marker_set}
        - {noco_record_id: 8, safety_check: workflow_locks, result: protected, reason: marker_set}

  - name: rows_with_enrichment_flags_are_protected
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, workflow_columns: [Enriched_Luxeillum]}
          - {<<: *lead, noco_record_id: 2, workflow_columns: [Enriched_Saas]}
          - {<<: *lead, noco_record_id: 3, workflow_columns: [Email_Found]}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: enrichment, result: protected, reason: marker_set}
        - {noco_record_id: 2, safety_check: enrichment, result: protected, reason: marker_set}
        - {noco_record_id: 3, safety_check: enrichment, result: protected, reason: marker_set}

  - name: blocked_rows_are_protected
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, workflow_columns: [Blocked]}
          - {<<: *lead, noco_record_id: 2, workflow_columns: [Blocked_SaaS]}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: block_flags, result: protected, reason: marker_set}
        - {noco_record_id: 2, safety_check: block_flags, result: protected, reason: marker_set}

  - name: rows_with_offer_or_prospect_urls_are_protected
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, workflow_columns: [Offer_URL]}
          - {<<: *lead, noco_record_id: 2, workflow_columns: [Prospect_URL]}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: generated_assets, result: protected, reason: marker_set}
        - {noco_record_id: 2, safety_check: generated_assets, result: protected, reason: marker_set}

  - name: a_persons_touch_protects
    description: A comment, or an edit of any column. A scraper's visit (6) and our own write (7) are no touch.
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, comments: 1}
          - {<<: *lead, noco_record_id: 2, has_foreign_row_meta: true}
          - {<<: *lead, noco_record_id: 3}
          - {<<: *lead, noco_record_id: 4}
          - {<<: *lead, noco_record_id: 5}
          - {<<: *lead, noco_record_id: 6}
          - {<<: *lead, noco_record_id: 7}
      - *stale
      - *no_doubts
      - *no_claims
      - input: ref('lead_writes')
        rows:
          - {noco_record_id: 3, write_class: person, field: query_name}
          - {noco_record_id: 4, write_class: workflow, field: query_name}
          - {noco_record_id: 5, write_class: other_scraper, field: query_name}
          - {noco_record_id: 6, write_class: scraper, field: query_name}
          - {noco_record_id: 7, write_class: osmleads, field: query_name}
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: manual_edits, result: protected, reason: commented}
        - {noco_record_id: 2, safety_check: manual_edits, result: protected, reason: foreign_row_meta}
        - {noco_record_id: 3, safety_check: manual_edits, result: protected, reason: person_edited}
        - {noco_record_id: 4, safety_check: manual_edits, result: protected, reason: workflow_edited}
        - {noco_record_id: 5, safety_check: manual_edits, result: protected, reason: other_scraper_edited}

  - name: a_downstream_row_and_campaign_membership_protect
    description: Also a row that shares only a chain's domain.
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1}
          - {<<: *lead, noco_record_id: 2}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - input: ref('downstream_matches')
        rows:
          - {noco_record_id: 1, is_in_campaign: false, is_shared: true}
          - {noco_record_id: 2, is_in_campaign: true}
    expect:
      rows:
        - {noco_record_id: 1, safety_check: downstream_rows, result: protected, reason: downstream_row}
        - {noco_record_id: 2, safety_check: downstream_rows, result: protected, reason: downstream_row}
        - {noco_record_id: 2, safety_check: campaigns, result: protected, reason: in_campaign}

  - name: a_failed_lookup_is_unknown
    model: lead_objections
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, downstream_state: unreadable}
          - {<<: *lead, noco_record_id: 2, downstream_state: not_configured}
      - *stale
      - *no_doubts
      - *no_claims
      - *no_writes
      - *no_matches
    expect:
      rows:
        - {noco_record_id: 1, safety_check: downstream_rows, result: unknown, reason: downstream_unreadable}
        - {noco_record_id: 1, safety_check: campaigns, result: unknown, reason: downstream_unreadable}
        - {noco_record_id: 2, safety_check: downstream_rows, result: unknown, reason: downstream_not_configured}
        - {noco_record_id: 2, safety_check: campaigns, result: unknown, reason: downstream_not_configured}
