models:
  - name: field_claims
    description: >
      One row for each reason why a field of a lead is not the source's. A field without a row is the source's.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, field, reason, subject]
            nullable: [field, subject]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: field
        description: The claimed column. Null for all of them.
      - name: provenance_class
        description: "{{ doc('leads_provenance_class') }}"
      - name: reason
        description: "{{ doc('leads_reason') }}"
      - name: subject
        description: "{{ doc('leads_subject') }}"
      - name: is_by_unnamed_user
        description: A user whom the settings do not name created the row, or edited unknown fields of it.

unit_tests:
  - name: a_person_owns_the_fields_that_they_sent
    description: Although each still equals the baseline. Where the fields are not known, the writer owns all.
    model: field_claims
    given:
      - input: ref('lead_evidence')
        rows:
          - &lead
            noco_record_id: 1
            source: OSM
            has_baseline: true
            has_foreign_row_meta: false
            downstream_state: read
            blank_fields: []
          - {<<: *lead, noco_record_id: 2}
          - {<<: *lead, noco_record_id: 3}
          - {<<: *lead, noco_record_id: 4}
          - {<<: *lead, noco_record_id: 5}
          - {<<: *lead, noco_record_id: 6}
          - {<<: *lead, noco_record_id: 7}
      - input: ref('lead_writes')
        rows:
          - {noco_record_id: 1, write_class: person, field: phone}
          - {noco_record_id: 2, write_class: workflow, field: phone}
          - {noco_record_id: 3, write_class: unknown, field: phone}
          - {noco_record_id: 4, write_class: person, field: null}
          - {noco_record_id: 5, write_class: person, field: null, witness: created_by}
          - {noco_record_id: 6, write_class: scraper, field: phone}
          - {noco_record_id: 7, write_class: osmleads, field: phone}
      - &no_matches {input: ref('downstream_matches'), rows: []}
      - &no_mappings {input: "source('ledger', 'noco_lead_mapping')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, field: phone, provenance_class: manual_owned, reason: person_wrote}
        - {noco_record_id: 2, field: phone, provenance_class: enrichment_owned, reason: workflow_wrote}
        - {noco_record_id: 3, field: phone, provenance_class: unknown, reason: unknown_wrote}
        - {noco_record_id: 4, field: null, provenance_class: manual_owned, reason: person_wrote_unknown_fields}
        - {noco_record_id: 5, field: null, provenance_class: manual_owned, reason: person_created}

  - name: a_marker_claims_values_and_never_a_blank
    description: The marker of 3 was cleared again. We filled the website of 4 after the search, and that of 5 before it.
    model: field_claims
    given:
      - input: ref('lead_evidence')
        rows:
          - {<<: *lead, noco_record_id: 1, workflow_columns: [Email_Found]}
          - {<<: *lead, noco_record_id: 2, workflow_columns: [Email_Found], blank_fields: [phone]}
          - {<<: *lead, noco_record_id: 3, blank_fields: [phone]}
          - {<<: *lead, noco_record_id: 4, workflow_columns: [website_enrichment_status]}
          - {<<: *lead, noco_record_id: 5, workflow_columns: [website_enrichment_status]}
          - {<<: *lead, noco_record_id: 6, workflow_columns: [Blocked]}
      - input: ref('lead_writes')
        rows:
          - {noco_record_id: 3, write_class: workflow, field: Email_Found, old_value: "true", new_value: ""}
          - &fill {noco_record_id: 4, write_class: osmleads, field: website, old_value: "", seen_at: "2026-02-01"}
          - {<<: *fill, noco_record_id: 5}
          - {noco_record_id: 5, write_class: workflow, field: website_enrichment_status, new_value: ok, seen_at: "2026-03-01"}
      - *no_matches
      - *no_mappings
    expect:
      rows:
        - {noco_record_id: 1, field: email, subject: Email_Found}
        - {noco_record_id: 1, field: phone, subject: Email_Found}
        - {noco_record_id: 2, field: email, subject: Email_Found}
        - {noco_record_id: 3, field: email, subject: Email_Found}
        - {noco_record_id: 5, field: website, subject: website_enrichment_status}

  - name: use_downstream_claims_all_but_the_status
    description: The leads hold only a name and a status. Lead 3 shares nothing with its row but a chain's domain.
    model: field_claims
    given:
      - input: ref('lead_evidence')
        rows:
          - &named
            <<: *lead
            blank_fields:
              [address, area, category, city, email, job_status, lead_country, lead_updated_at, osm_id, osm_type,
               osm_url, phone, postcode, raw_tags_json, scraped_at, source_bbox_json, state_region, subcategory, website]
          - {<<: *named, noco_record_id: 2, workflow_columns: [Offer_URL]}
          - {<<: *named, noco_record_id: 3}
      - &no_writes {input: ref('lead_writes'), rows: []}
      - input: ref('downstream_matches')
        rows: [{noco_record_id: 1, is_shared: false}, {noco_record_id: 3, is_shared: true}]
      - *no_mappings
    expect:
      rows:
        - {noco_record_id: 1, field: name, reason: used_downstream}
        - {noco_record_id: 2, field: name, reason: generated_asset}

  - name: a_value_that_nothing_explains_is_unknown
    description: The tags have the phone 2. That proves it where a scraper wrote it (1), or the baseline lacks it (2).
    model: field_claims
    given:
      - input: ref('lead_evidence')
        rows:
          - &departed
            <<: *lead
            departed_values: {phone: "2"}
            baseline_values: {phone: "1", raw_tags_json: &tags '{"phone": "2"}'}
          - {<<: *departed, noco_record_id: 2, baseline_values: {raw_tags_json: *tags}}
          - {<<: *departed, noco_record_id: 3}
          - {<<: *departed, noco_record_id: 4, departed_values: {phone: "9"}}
          - {<<: *departed, noco_record_id: 5, baseline_values: {}}
          - {<<: *lead, noco_record_id: 6, source: gmaps}
          - {<<: *lead, noco_record_id: 7, has_baseline: false}
          - {<<: *lead, noco_record_id: 8, downstream_state: unreadable}
          - {<<: *lead, noco_record_id: 9, has_foreign_row_meta: true}
      - input: ref('lead_writes')
        rows:
          - &scraped {noco_record_id: 1, write_class: scraper, field: phone, is_changed: true, new_value: "2"}
          - {<<: *scraped, noco_record_id: 4, new_value: "9"}
      - *no_matches
      - *no_mappings
    expect:
      rows:
        - {noco_record_id: 3, field: phone, reason: unexplained_value}
        - {noco_record_id: 4, field: phone, reason: unexplained_value}
        - {noco_record_id: 5, field: phone, reason: never_proven}
        - {noco_record_id: 6, field: null, reason: other_source}
        - {noco_record_id: 7, field: null, reason: no_baseline}
        - {noco_record_id: 8, field: null, reason: downstream_unknown}
        - {noco_record_id: 9, field: null, reason: foreign_row_meta}
