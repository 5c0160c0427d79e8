models:
  - name: lead_assessments
    description: >
      One row for each mapped or replaced lead that is offered a change, was changed by others, or may be deleted,
      with the class of each field and, where deletion is in question, the twelve checks.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: is_live
        data_type: boolean
        description: "{{ doc('leads_is_live') }}"
      - name: is_cleanup
        data_type: boolean
        description: "{{ doc('leads_is_cleanup') }}"
      - name: is_questioned
        data_type: boolean
        description: "{{ doc('leads_is_questioned') }}"
      - name: payload_snapshot_id
        data_type: text
        description: "{{ doc('payload_snapshot_id') }}"
      - name: payload
        data_type: jsonb
        description: "{{ doc('payload') }}"
      - name: offered
        data_type: jsonb
        description: "{{ doc('leads_offered') }}"
      - name: gone_reason
        data_type: text
        description: "{{ doc('leads_gone_reason') }}"
      - name: record
        data_type: jsonb
        description: "{{ doc('record') }}"
      - name: relationships
        data_type: jsonb
        description: "{{ doc('leads_relationships') }}"
      - name: provenance
        data_type: jsonb
        description: For each field that the source may write, its `class` and the `evidence` for it.
      - name: safety
        data_type: jsonb
        description: The answer of `lead_safety`. Null unless the object is absent or out of scope.
      - name: decision
        data_type: text
        description: "That answer in a word: `safe_to_delete`, `protected` or `unknown`."
      - name: failed_checks
        data_type: text
        description: The names of the checks that did not pass, in their order. Null if there are none.
      - name: fields_by_class
        data_type: jsonb
        description: The fields of each class but `unchanged_source_owned`. Null if all are of that class.

unit_tests:
  # Each lead is Blue Door, stale and untouched, but for what its row lays over `*cafe` or `*evidence`.
  - name: an_untouched_stale_row_is_safe_only_with_complete_evidence
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - &lead
            noco_record_id: 1
            is_live: false
            is_cleanup: false
            record: &cafe
              <<:
                - &proven
                  {name: Blue Door, category: cafe, subcategory: "", website: "https://bluedoor.mc", phone: "+377 93 01",
                   email: "", business_status: "", address: "", city: "", area: "", state_region: "", postcode: "",
                   lead_country: "", osm_type: node, osm_id: "7", osm_url: "https://www.openstreetmap.org/node/7",
                   raw_tags_json: '{"name": "Blue Door", "amenity": "cafe", "website": "bluedoor.mc", "phone": "+377 93 01"}'}
                # The other columns, all null.
                - &blanks
                  {created_at, updated_at, created_by, updated_by, nc_order, nc_row_meta, job_id, country,
                   country_name, country_code, source_bbox_json, scraped_at, lead_created_at, lead_updated_at,
                   query_name, place_id, cid, data_id, maps_link, all_subcategories, categories_json,
                   complete_address_json, review_count, review_rating, price_range, raw_json, Enriched_Luxeillum,
                   foursquare_id, foursquare_url, Email_Found, Blocked, Enriched_Saas, query_display_name,
                   selector_id, industry_slug, Website_Found_By_Scraper, website_last_checked_at,
                   website_enrichment_status, website_enrichment_reason, Website_Review_Candidates,
                   Website_Review_Summary, Website_Review_Status, Website_Review_Selected_URL, Blocked_SaaS,
                   Offer_URL, Prospect_URL}
              id: 1
              source: OSM
              __nc_deleted: false
              job_status: completed
            planned_evidence: &evidence
              mapping: {noco_record_id: 1}
              baseline: {values: *proven, evidence: {proofs: {phone: raw_tags_json, website: raw_tags_json}}}
              presence: {state: stale_confirmed, is_seen_again: false, holds: []}
              open_questions: []
              snapshot_record: {id: 1}
              changes: []
              comments: 0
              downstream: &downstream {is_configured: true, unreadable: [], hits: []}
              identities: [node/7]
              source_tags: [{name: Blue Door, phone: "+377 93 01"}, {name: Blue Door, phone: "+377 93 02"}]
              filled_blanks: []
          - {<<: *lead, noco_record_id: 2, planned_evidence: {<<: *evidence, mapping: null}}
          - {<<: *lead, noco_record_id: 3, planned_evidence: {<<: *evidence, baseline: null}}
          - {<<: *lead, noco_record_id: 4, planned_evidence: {<<: *evidence, presence: null}}
          - {<<: *lead, noco_record_id: 5, planned_evidence: {<<: *evidence, open_questions: null}}
          - {<<: *lead, noco_record_id: 6, planned_evidence: {<<: *evidence, snapshot_record: null}}
          - {<<: *lead, noco_record_id: 7, planned_evidence: {<<: *evidence, changes: null}}
          - {<<: *lead, noco_record_id: 8, planned_evidence: {<<: *evidence, comments: null}}
          - {<<: *lead, noco_record_id: 9, planned_evidence: {<<: *evidence, downstream: null}}
    expect:
      rows:
        - {noco_record_id: 1, decision: safe_to_delete, failed_checks: null}
        - {noco_record_id: 2, decision: unknown, failed_checks: source_identity}
        - {noco_record_id: 3, decision: unknown, failed_checks: "source_identity, source_values"}
        - {noco_record_id: 4, decision: unknown, failed_checks: source_staleness}
        - {noco_record_id: 5, decision: unknown, failed_checks: source_identity}
        - {noco_record_id: 6, decision: unknown, failed_checks: row_state}
        - {noco_record_id: 7, decision: unknown, failed_checks: "source_values, manual_edits"}
        - {noco_record_id: 8, decision: unknown, failed_checks: manual_edits}
        - {noco_record_id: 9, decision: unknown, failed_checks: "source_values, downstream_rows, campaigns"}

  - name: another_source_or_another_leads_mapping_is_unknown
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, source: gmaps}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, source: null}}
          - {<<: *lead, noco_record_id: 3, planned_evidence: {<<: *evidence, mapping: {noco_record_id: 99}}}
    expect:
      rows:
        - {noco_record_id: 1, decision: unknown, failed_checks: "source_identity, source_values"}
        - {noco_record_id: 2, decision: unknown, failed_checks: "source_identity, source_values"}
        - {noco_record_id: 3, decision: unknown, failed_checks: source_identity}

  - name: remap_candidate_prevents_deletion
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, planned_evidence: {<<: *evidence, open_questions: [remap]}}
          - {<<: *lead, noco_record_id: 2, planned_evidence: {<<: *evidence, presence: {state: remap_candidate}}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: source_identity}
        - {noco_record_id: 2, decision: protected, failed_checks: source_staleness}

  - name: only_a_confirmed_absence_is_stale
    description: An absence that must wait is protected, and one that proves nothing is unknown.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            planned_evidence: {<<: *evidence, presence: {state: missing, holds: [too_few_snapshots]}}
          - <<: *lead
            noco_record_id: 2
            planned_evidence: {<<: *evidence, presence: {state: deleted_in_osm, holds: [too_recent]}}
          - <<: *lead
            noco_record_id: 3
            planned_evidence: {<<: *evidence, presence: {state: missing, holds: [present_in_other_region]}}
          - <<: *lead
            noco_record_id: 4
            planned_evidence: {<<: *evidence, presence: {state: missing, holds: [outside_boundary]}}
          - <<: *lead
            noco_record_id: 5
            planned_evidence: {<<: *evidence, presence: {state: stale_confirmed, is_seen_again: true, holds: []}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: source_staleness}
        - {noco_record_id: 2, decision: protected, failed_checks: source_staleness}
        - {noco_record_id: 3, decision: protected, failed_checks: source_staleness}
        - {noco_record_id: 4, decision: unknown, failed_checks: source_staleness}
        - {noco_record_id: 5, decision: protected, failed_checks: source_staleness}

  - name: a_clean_up_waives_staleness_and_no_other_check
    description: Outside a clean-up, nobody asks about a live object.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            is_live: true
            is_cleanup: true
            planned_evidence: {<<: *evidence, presence: null}
          - <<: *lead
            noco_record_id: 2
            is_live: true
            is_cleanup: true
            planned_evidence: {<<: *evidence, comments: 1}
          - {<<: *lead, noco_record_id: 3, is_live: true}
    expect:
      rows:
        - {noco_record_id: 1, decision: safe_to_delete, failed_checks: null}
        - {noco_record_id: 2, decision: protected, failed_checks: manual_edits}
        - {noco_record_id: 3, decision: null, failed_checks: null}

  - name: unknown_returned_on_missing_schema_field
    description: So is it for a column that the contract lacks, and for a row in the trash.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: [*proven, *blanks], id: 1, source: OSM, job_status: completed}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *proven, id: 1, source: OSM, __nc_deleted: false}}
          - {<<: *lead, noco_record_id: 3, record: {<<: *cafe, Notes: ""}}
          - {<<: *lead, noco_record_id: 4, record: {<<: *cafe, __nc_deleted: true}}
    expect:
      rows:
        - {noco_record_id: 1, decision: unknown, failed_checks: row_state}
        - {noco_record_id: 2, decision: unknown, failed_checks: "row_state, source_values"}
        - {noco_record_id: 3, decision: unknown, failed_checks: row_state}
        - {noco_record_id: 4, decision: unknown, failed_checks: row_state}

  - name: legacy_rows_without_complete_baseline_evidence_are_protected
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, planned_evidence: {<<: *evidence, baseline: {values: {}}}}
          - <<: *lead
            noco_record_id: 2
            record: {<<: *cafe, phone: "112"}
            planned_evidence: {<<: *evidence, baseline: {values: {<<: *proven, phone: null}}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: source_values}
        - {noco_record_id: 2, decision: protected, failed_checks: source_values}

  - name: a_value_that_is_not_the_sources_protects
    description: A place in a view is no value.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, phone: "112"}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, website: ""}}
          - {<<: *lead, noco_record_id: 3, record: {<<: *cafe, place_id: ChIJ}}
          - {<<: *lead, noco_record_id: 4, record: {<<: *cafe, extra_json: {Notes: Call back}}}
          - {<<: *lead, noco_record_id: 5, record: {<<: *cafe, nc_order: 0.5, place_id: ""}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: source_values}
        - {noco_record_id: 2, decision: protected, failed_checks: source_values}
        - {noco_record_id: 3, decision: protected, failed_checks: source_values}
        - {noco_record_id: 4, decision: protected, failed_checks: source_values}
        - {noco_record_id: 5, decision: safe_to_delete, failed_checks: null}

  - name: rows_with_any_website_workflow_field_are_protected
    description: The marker also claims the website, unless that is blank. Two of the statuses are locks too.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, Website_Found_By_Scraper: true}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, website_last_checked_at: "2026-01-05"}}
          - {<<: *lead, noco_record_id: 3, record: {<<: *cafe, website_enrichment_reason: no match}}
          - {<<: *lead, noco_record_id: 4, record: {<<: *cafe, Website_Review_Candidates: "[]"}}
          - {<<: *lead, noco_record_id: 5, record: {<<: *cafe, Website_Review_Summary: unclear}}
          - {<<: *lead, noco_record_id: 6, record: {<<: *cafe, Website_Review_Selected_URL: picked.example}}
          - {<<: *lead, noco_record_id: 7, record: {<<: *cafe, website_enrichment_status: queued}}
          - {<<: *lead, noco_record_id: 8, record: {<<: *cafe, Website_Review_Status: claimed}}
          - <<: *lead
            noco_record_id: 9
            record: {<<: *cafe, website: "", website_last_checked_at: "2026-01-05"}
            planned_evidence: {<<: *evidence, baseline: {values: {<<: *proven, website: ""}}}
          - <<: *lead
            noco_record_id: 10
            record: {<<: *cafe, Website_Found_By_Scraper: false, Website_Review_Status: ""}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: "source_values, website_workflow"}
        - {noco_record_id: 2, decision: protected, failed_checks: "source_values, website_workflow"}
        - {noco_record_id: 3, decision: protected, failed_checks: "source_values, website_workflow"}
        - {noco_record_id: 4, decision: protected, failed_checks: "source_values, website_workflow"}
        - {noco_record_id: 5, decision: protected, failed_checks: "source_values, website_workflow"}
        - {noco_record_id: 6, decision: protected, failed_checks: "source_values, website_workflow"}
        - {noco_record_id: 7, decision: protected, failed_checks: "source_values, website_workflow, workflow_locks"}
        - {noco_record_id: 8, decision: protected, failed_checks: "source_values, website_workflow, workflow_locks"}
        - {noco_record_id: 9, decision: protected, failed_checks: website_workflow}
        - {noco_record_id: 10, decision: safe_to_delete, failed_checks: null}

  - name: rows_with_enrichment_flags_are_protected
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, Enriched_Luxeillum: true}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, Enriched_Saas: true}}
          - {<<: *lead, noco_record_id: 3, record: {<<: *cafe, Email_Found: true}}
          - {<<: *lead, noco_record_id: 4, record: {<<: *cafe, Email_Found: false}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: "source_values, enrichment"}
        - {noco_record_id: 2, decision: protected, failed_checks: "source_values, enrichment"}
        - {noco_record_id: 3, decision: protected, failed_checks: "source_values, enrichment"}
        - {noco_record_id: 4, decision: safe_to_delete, failed_checks: null}

  - name: blocked_rows_are_protected
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, Blocked: true}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, Blocked_SaaS: true}}
          - {<<: *lead, noco_record_id: 3, record: {<<: *cafe, Blocked: false}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: block_flags}
        - {noco_record_id: 2, decision: protected, failed_checks: block_flags}
        - {noco_record_id: 3, decision: safe_to_delete, failed_checks: null}

  - name: rows_with_offer_or_prospect_urls_are_protected
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, Offer_URL: example.org/1}}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, Prospect_URL: example.org/1}}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: "source_values, generated_assets"}
        - {noco_record_id: 2, decision: protected, failed_checks: "source_values, generated_assets"}

  - name: a_persons_touch_protects
    description: A comment, an edit of any column, and a change since the snapshot. A scraper's visit is no touch.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, planned_evidence: {<<: *evidence, comments: 1}}
          - <<: *lead
            noco_record_id: 2
            planned_evidence: {<<: *evidence, changes: [{role: person, fields: [query_name]}]}
          - <<: *lead
            noco_record_id: 3
            planned_evidence: {<<: *evidence, changes: [{role: shared, origin: audit, fields: [query_name]}]}
          - <<: *lead
            noco_record_id: 4
            planned_evidence: {<<: *evidence, changes: [{role: shared, origin: audit, fields: null}]}
          - {<<: *lead, noco_record_id: 5, planned_evidence: {<<: *evidence, snapshot_record: {id: 1, job_id: earlier}}}
          - {<<: *lead, noco_record_id: 6, record: {<<: *cafe, nc_row_meta: {lock: 1}}}
          - <<: *lead
            noco_record_id: 7
            planned_evidence:
              <<: *evidence
              changes: [{role: scraper, origin: row_meta, fields: [query_name, scraped_at]}]
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: manual_edits}
        - {noco_record_id: 2, decision: protected, failed_checks: manual_edits}
        - {noco_record_id: 3, decision: protected, failed_checks: manual_edits}
        - {noco_record_id: 4, decision: protected, failed_checks: manual_edits}
        - {noco_record_id: 5, decision: protected, failed_checks: manual_edits}
        - {noco_record_id: 6, decision: protected, failed_checks: "source_values, manual_edits"}
        - {noco_record_id: 7, decision: safe_to_delete, failed_checks: null}

  - name: a_downstream_row_and_campaign_membership_protect
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            planned_evidence:
              <<: *evidence
              downstream: {<<: *downstream, hits: [{table: saas_leads, is_in_campaign: false}]}
          - <<: *lead
            noco_record_id: 2
            planned_evidence:
              <<: *evidence
              downstream: {<<: *downstream, hits: [{table: saas_leads, is_in_campaign: true}]}
    expect:
      rows:
        - {noco_record_id: 1, decision: protected, failed_checks: "source_values, downstream_rows"}
        - {noco_record_id: 2, decision: protected, failed_checks: "source_values, downstream_rows, campaigns"}

  - name: a_failed_lookup_is_unknown_which_outranks_protected
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            planned_evidence: {<<: *evidence, downstream: {<<: *downstream, unreadable: [saas_leads]}}
          - <<: *lead
            noco_record_id: 2
            planned_evidence: {<<: *evidence, downstream: {<<: *downstream, is_configured: false}}
          - <<: *lead
            noco_record_id: 3
            record: {<<: *cafe, Blocked: true}
            planned_evidence: {<<: *evidence, comments: null}
    expect:
      rows:
        - {noco_record_id: 1, decision: unknown, failed_checks: "source_values, downstream_rows, campaigns"}
        - {noco_record_id: 2, decision: unknown, failed_checks: "source_values, downstream_rows, campaigns"}
        - {noco_record_id: 3, decision: unknown, failed_checks: "block_flags, manual_edits"}

  - name: an_untouched_field_is_the_sources
    description: >
      Comments and block flags claim no field, nor does a scraper's visit. A later extract proves what a baseline
      lacks.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1}
          - <<: *lead
            noco_record_id: 2
            record: {<<: *cafe, Blocked: true}
            planned_evidence: {<<: *evidence, comments: 2}
          - <<: *lead
            noco_record_id: 3
            planned_evidence: {<<: *evidence, changes: [{role: scraper, origin: audit, fields: [phone, scraped_at]}]}
          - <<: *lead
            noco_record_id: 4
            record: {<<: *cafe, phone: "+377 93 02"}
            planned_evidence: {<<: *evidence, baseline: {values: {<<: *proven, phone: null}}}
    expect:
      rows:
        - {noco_record_id: 1, fields_by_class: null}
        - {noco_record_id: 2, fields_by_class: null}
        - {noco_record_id: 3, fields_by_class: null}
        - {noco_record_id: 4, fields_by_class: null}

  - name: what_we_or_a_scraper_wrote_from_osm_is_a_proven_refresh
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            planned_evidence: {<<: *evidence, baseline: {values: *proven, evidence: {proofs: {phone: refresh}}}}
          - <<: *lead
            noco_record_id: 2
            record: {<<: *cafe, phone: "+377 93 02"}
            planned_evidence: {<<: *evidence, changes: [{role: scraper, origin: audit, fields: [phone]}]}
          - <<: *lead
            noco_record_id: 3
            record: {<<: *cafe, phone: "+377 93 02"}
            planned_evidence: {<<: *evidence, changes: [{role: shared, origin: audit, fields: [phone]}]}
    expect:
      rows:
        - {noco_record_id: 1, fields_by_class: {proven_source_refresh: [phone]}}
        - {noco_record_id: 2, fields_by_class: {proven_source_refresh: [phone]}}
        - {noco_record_id: 3, fields_by_class: {proven_source_refresh: [phone]}}

  - name: a_person_owns_the_fields_that_they_sent
    description: >
      Even a value that OSM has too, and over a workflow's claim. Where the fields are not known, they own all.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            record: {<<: *cafe, phone: "112"}
            planned_evidence: {<<: *evidence, changes: [{role: person, origin: audit, fields: [phone]}]}
          - <<: *lead
            noco_record_id: 2
            planned_evidence: {<<: *evidence, changes: [{role: person, origin: row_meta, fields: [phone]}]}
          - <<: *lead
            noco_record_id: 3
            record: {<<: *cafe, Email_Found: true}
            planned_evidence: {<<: *evidence, changes: [{role: person, origin: audit, fields: [phone]}]}
          - <<: *lead
            noco_record_id: 4
            planned_evidence: {<<: *evidence, changes: [{role: person, origin: stamp, fields: null}]}
          - <<: *lead
            noco_record_id: 5
            planned_evidence: {<<: *evidence, changes: [{role: person, origin: created, fields: null}]}
          - {<<: *lead, noco_record_id: 6, record: {<<: *cafe, nc_row_meta: {note: mine}}}
    expect:
      rows:
        - {noco_record_id: 1, fields_by_class: {manual_owned: [phone]}}
        - {noco_record_id: 2, fields_by_class: {manual_owned: [phone]}}
        - {noco_record_id: 3, fields_by_class: {manual_owned: [phone], enrichment_owned: [email]}}
        - noco_record_id: 4
          fields_by_class:
            manual_owned: &all_fields
              [address, area, business_status, category, city, email, job_status, lead_country, lead_updated_at, name,
               osm_id, osm_type, osm_url, phone, postcode, raw_tags_json, scraped_at, source_bbox_json, state_region,
               subcategory, website]
        - {noco_record_id: 5, fields_by_class: {manual_owned: *all_fields}}
        - {noco_record_id: 6, fields_by_class: {manual_owned: *all_fields}}

  - name: a_shared_users_own_value_is_a_persons
    description: So is a cleared field, a status that no scraper writes, and going back to OSM's earlier number.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            record: {<<: *cafe, phone: "112"}
            planned_evidence: {<<: *evidence, changes: [{role: shared, origin: audit, fields: [phone]}]}
          - <<: *lead
            noco_record_id: 2
            record: {<<: *cafe, website: ""}
            planned_evidence: {<<: *evidence, changes: [{role: shared, origin: audit, fields: [website]}]}
          - <<: *lead
            noco_record_id: 3
            record: {<<: *cafe, job_status: call on Monday}
            planned_evidence: {<<: *evidence, changes: [{role: shared, origin: audit, fields: [job_status]}]}
          - <<: *lead
            noco_record_id: 4
            planned_evidence:
              <<: *evidence
              baseline: {values: {<<: *proven, phone: "+377 93 02"}}
              changes: [{role: shared, origin: audit, fields: [phone]}]
    expect:
      rows:
        - {noco_record_id: 1, fields_by_class: {manual_owned: [phone]}}
        - {noco_record_id: 2, fields_by_class: {manual_owned: [website]}}
        - {noco_record_id: 3, fields_by_class: {manual_owned: [job_status]}}
        - {noco_record_id: 4, fields_by_class: {manual_owned: [phone]}}

  - name: a_workflow_owns_what_it_wrote_and_what_its_marker_claims
    description: A marker that was cleared again still claims. A search that left the website blank does not.
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            record: {<<: *cafe, phone: "112"}
            planned_evidence: {<<: *evidence, changes: [{role: workflow, origin: audit, fields: [phone]}]}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, Website_Found_By_Scraper: true}}
          - {<<: *lead, noco_record_id: 3, record: {<<: *cafe, Email_Found: true}}
          - <<: *lead
            noco_record_id: 4
            record: {<<: *cafe, Email_Found: false}
            planned_evidence: {<<: *evidence, changes: [{role: workflow, origin: audit, fields: [Email_Found]}]}
          - {<<: *lead, noco_record_id: 5, record: {<<: *cafe, website_enrichment_status: not_found}}
          - <<: *lead
            noco_record_id: 6
            record: {<<: *cafe, website: "", website_enrichment_status: not_found}
            planned_evidence: {<<: *evidence, baseline: {values: {<<: *proven, website: ""}}}
    expect:
      rows:
        - {noco_record_id: 1, fields_by_class: {enrichment_owned: [phone]}}
        - {noco_record_id: 2, fields_by_class: {enrichment_owned: [website]}}
        - {noco_record_id: 3, fields_by_class: {enrichment_owned: [email, phone]}}
        - {noco_record_id: 4, fields_by_class: {enrichment_owned: [email, phone]}}
        - {noco_record_id: 5, fields_by_class: {enrichment_owned: [website]}}
        - {noco_record_id: 6, fields_by_class: null}

  - name: use_downstream_claims_all_but_the_status
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - <<: *lead
            noco_record_id: 1
            planned_evidence:
              <<: *evidence
              downstream: {<<: *downstream, hits: [{table: saas_leads, is_in_campaign: false}]}
          - {<<: *lead, noco_record_id: 2, record: {<<: *cafe, Offer_URL: example.org/1}}
    expect:
      rows:
        - noco_record_id: 1
          fields_by_class:
            enrichment_owned: &all_but_the_status
              [address, area, category, city, email, job_status, lead_country, lead_updated_at, name, osm_id,
               osm_type, osm_url, phone, postcode, raw_tags_json, scraped_at, source_bbox_json, state_region,
               subcategory, website]
        - {noco_record_id: 2, fields_by_class: {enrichment_owned: *all_but_the_status}}

  - name: a_value_that_nothing_explains_is_unknown
    model: lead_assessments
    given:
      - input: ref('leads_to_assess')
        rows:
          - {<<: *lead, noco_record_id: 1, record: {<<: *cafe, phone: "112"}}
          - <<: *lead
            noco_record_id: 2
            record: {<<: *cafe, phone: "112"}
            planned_evidence: {<<: *evidence, changes: [{role: scraper, origin: audit, fields: [phone]}]}
          - <<: *lead
            noco_record_id: 3
            record: {<<: *cafe, phone: "112"}
            planned_evidence: {<<: *evidence, baseline: {values: {<<: *proven, phone: null}}}
          - <<: *lead
            noco_record_id: 4
            planned_evidence: {<<: *evidence, changes: [{role: unknown, origin: snapshot, fields: [phone]}]}
          - {<<: *lead, noco_record_id: 5, record: {<<: *cafe, source: gmaps}}
          - {<<: *lead, noco_record_id: 6, planned_evidence: {<<: *evidence, baseline: null}}
          - {<<: *lead, noco_record_id: 7, planned_evidence: {<<: *evidence, downstream: null}}
    expect:
      rows:
        - {noco_record_id: 1, fields_by_class: {unknown: [phone]}}
        - {noco_record_id: 2, fields_by_class: {unknown: [phone]}}
        - {noco_record_id: 3, fields_by_class: {unknown: [phone]}}
        - {noco_record_id: 4, fields_by_class: {unknown: [phone]}}
        - {noco_record_id: 5, fields_by_class: {unknown: *all_fields}}
        - {noco_record_id: 6, fields_by_class: {unknown: *all_fields}}
        - {noco_record_id: 7, fields_by_class: {unknown: *all_fields}}
