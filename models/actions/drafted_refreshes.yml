models:
  - name: drafted_refreshes
    description: One row for each lead that is offered a change, with the fields that the source still owns.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: kind
        description: "{{ doc('action_kind') }}"
      - name: noco_record_id
        description: "{{ doc('action_noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: values_before
        description: "{{ doc('action_values_before') }}"
      - name: values_after
        description: "{{ doc('action_values_after') }}"
      - name: reasons
        description: "{{ doc('action_reasons') }}"
      - name: evidence_json
        description: "{{ doc('action_evidence_json') }}"
      - name: fingerprint
        description: "{{ doc('action_fingerprint') }}"
      - name: holds
        description: "{{ doc('action_holds') }}"

unit_tests:
  - name: a_refresh_writes_only_the_sources_fields_or_is_held
    model: drafted_refreshes
    overrides: &fixed_time_and_box
      macros: {sync_time: "timestamp '2026-04-01 12:00'", region_box: "'{}'::jsonb"}
    given:
      - {input: "source('ledger', 'rejection')", rows: []}
      - input: ref('lead_assessments')
        rows:
          - &lead
            noco_record_id: 1
            record: {phone: "9301", city: Monaco}
            offered: {phone: "9302", city: Monte-Carlo}
            provenance: {phone: &source {class: unchanged_source_owned}, city: {class: proven_source_refresh}}
          - <<: *lead
            noco_record_id: 2
            provenance: {phone: &person {class: manual_owned, evidence: a person changed it}, city: *source}
          - <<: *lead
            noco_record_id: 3
            provenance:
              phone: {class: enrichment_owned, evidence: claimed by Email_Found}
              city: {class: unknown, evidence: not proven at adoption}
          - {<<: *lead, noco_record_id: 4, is_questioned: true, offered: {phone: "9302"}}
          - {<<: *lead, noco_record_id: 5, offered: {}}
    expect:
      rows:
        - {noco_record_id: 1, values_after: {phone: "9302", city: Monte-Carlo}, holds: []}
        - {noco_record_id: 2, values_after: {city: Monte-Carlo}, holds: []}
        - {noco_record_id: 3, values_after: {}, holds: [claimed by Email_Found, not proven at adoption]}
        - {noco_record_id: 4, values_after: {phone: "9302"}, holds: [a question about the lead waits]}

  - name: merged_json_and_sync_times_ride_along_with_a_real_change
    description: The status is a person's and stays. Lead 2 has no real change.
    model: drafted_refreshes
    overrides: *fixed_time_and_box
    given:
      - {input: "source('ledger', 'rejection')", rows: []}
      - input: ref('lead_assessments')
        rows:
          - &synced
            noco_record_id: 1
            record: {phone: "9301", raw_tags_json: &tags '{"fax": "9300"}', scraped_at: null, job_status: call back}
            offered: {phone: "9302"}
            payload: {tags: {phone: "9302"}}
            provenance: {phone: *source, raw_tags_json: *source, scraped_at: *source, job_status: *person}
          - {<<: *synced, noco_record_id: 2, provenance: {phone: *person, raw_tags_json: *source, scraped_at: *source}}
    expect:
      rows:
        - noco_record_id: 1
          values_before: {phone: "9301", raw_tags_json: *tags, scraped_at: null}
          values_after:
            {phone: "9302", raw_tags_json: '{"fax": "9300", "phone": "9302"}', scraped_at: "2026-04-01T12:00:00"}
        - {noco_record_id: 2, values_before: {}, values_after: {}}

  - name: no_lead_is_closed_in_doubt_or_over_someones_status
    model: drafted_refreshes
    overrides: *fixed_time_and_box
    given:
      - {input: "source('ledger', 'rejection')", rows: []}
      - input: ref('lead_assessments')
        rows:
          - &gone
            noco_record_id: 1
            record: {business_status: ""}
            offered: {business_status: CLOSED}
            gone_reason: it is confirmed to be off the map
            provenance: {business_status: *source}
          - {<<: *gone, noco_record_id: 2, provenance: {business_status: *person}}
          - {<<: *gone, noco_record_id: 3, is_questioned: true}
    expect:
      rows:
        - {noco_record_id: 1, reasons: &why ["closed, as it is confirmed to be off the map"], holds: []}
        - {noco_record_id: 2, reasons: [], holds: [a person changed it]}
        - {noco_record_id: 3, reasons: *why, holds: [a question about the lead waits]}

  - name: a_rejected_value_stays_out_however_it_is_written
    description: Lead 3 is offered another phone, and only a refresh that would have undone ours was rejected for 4.
    model: drafted_refreshes
    overrides: *fixed_time_and_box
    given:
      - input: source('ledger', 'rejection')
        rows:
          - &declined
            kind: refresh
            noco_record_id: 1
            values_before: {phone: "+377 93 25 00 01"}
            values_after: {phone: "+377 93 25 00 01; +377 93 25 66 66"}
          - {<<: *declined, noco_record_id: 2}
          - {<<: *declined, noco_record_id: 3}
          - {<<: *declined, noco_record_id: 4, undoes_action_id: 1}
      - input: ref('lead_assessments')
        rows:
          - &offer
            noco_record_id: 1
            record: {country: MC}
            offered: {phone: "93 25 66 66"}
            provenance: {phone: *source, city: *source}
          - {<<: *offer, noco_record_id: 2, offered: {phone: "93 25 66 66", city: Monaco}}
          - {<<: *offer, noco_record_id: 3, offered: {phone: "93 25 00 01; 93 25 00 02"}}
          - {<<: *offer, noco_record_id: 4}
    expect:
      rows:
        - noco_record_id: 1
          values_after: {}
          holds: [rejected or undone earlier, "`osmleads rejections` shows the way back"]
        - {noco_record_id: 2, values_after: {city: Monaco}, holds: []}
        - {noco_record_id: 3, values_after: {phone: "93 25 00 01; 93 25 00 02"}, holds: []}
        - {noco_record_id: 4, values_after: {phone: "93 25 66 66"}, holds: []}

  - name: a_refresh_says_what_the_surroundings_gave
    model: drafted_refreshes
    overrides: *fixed_time_and_box
    given:
      - {input: "source('ledger', 'rejection')", rows: []}
      - input: ref('lead_assessments')
        rows: [{<<: *lead, record: {phone: "9301", city: ""}, origins: {city: "its boundary, relation/1"}}]
    expect:
      rows:
        - {noco_record_id: 1, reasons: [city from its boundary, phone changed on the map]}

  - name: a_refresh_sends_and_replaces_only_what_the_table_holds
    description: The table has no `scraped_at`, and the cell of the lead's phone shows a default.
    model: drafted_refreshes
    overrides:
      macros: {region_box: "'{}'::jsonb", sync_time: "timestamp '2026-04-01'", unwritable_fields: "'{scraped_at}'::text[]"}
    given:
      - {input: "source('ledger', 'rejection')", rows: []}
      - input: ref('lead_assessments')
        rows:
          - noco_record_id: 1
            record: {phone: "9301", scraped_at: null}
            empty_cells: {phone: n/a}
            offered: {phone: "9301"}
            provenance: {phone: *source, scraped_at: *source}
    expect:
      rows: [{values_before: {phone: n/a}, values_after: {phone: "9301"}}]
