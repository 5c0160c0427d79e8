models:
  - name: lead_writes
    description: >
      One row for each field of each write to a lead, classed by its author and its shape. What OSM says later does not
      change a class; corrected settings do.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, witness, entry, seen_at, written_at, author, field]
            nullable: [seen_at, written_at, author, field]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: field
        description: "{{ doc('leads_written_field') }}"
      - name: written_at
        description: "{{ doc('leads_written_at') }}"
      - name: write_class
        description: >
          `osmleads`; `scraper` for what a scraper took from OSM, and `other_scraper` for what else a named scraper
          wrote; `workflow`; `person`; or `unknown` for a script's SQL.
      - name: witness
        description: "{{ doc('leads_witness') }}"
      - name: entry
        description: "{{ doc('leads_entry') }}"
      - name: author
        description: The user's email, or their id.
      - name: role
        description: >
          The list under [users] that names the author; `person` if none does, and `unknown` without an author.
      - name: shape
        description: "{{ doc('leads_shape') }}"
      - name: is_changed
        description: "{{ doc('leads_is_changed') }}"
      - name: old_value
        description: "{{ doc('leads_old_value') }}"
      - name: new_value
        description: "{{ doc('leads_new_value') }}"
      - name: seen_at
        description: When osmleads learnt of it. Null if the first snapshot of the lead showed it.

unit_tests:
  - name: a_shared_users_write_is_the_scrapers_only_as_a_visit
    description: >
      Only 1 is one. 2 has OSM's value but no sync time, 3 the second choice, 4 a blank beside a good value, 5 a
      status that no scraper has, and the fields of 6 are not known.
    model: lead_writes
    overrides: &named_by_role {macros: {user_role: user_id}}
    given:
      - input: ref('lead_witnesses')
        rows:
          - &write
            noco_record_id: 1
            witness: audit
            user_id: shared
            shape: visit
            field: phone
            is_changed: true
            old_value: "1"
            new_value: "2"
            row_tags: &tags '{"phone": "2", "contact:phone": "3"}'
          - {<<: *write, noco_record_id: 2, field: phone, shape: edit}
          - {<<: *write, noco_record_id: 3, field: phone, new_value: "3"}
          - {<<: *write, noco_record_id: 4, field: phone}
          - {<<: *write, noco_record_id: 4, field: email, new_value: ""}
          - {<<: *write, noco_record_id: 5, field: job_status, new_value: call back}
          - {<<: *write, noco_record_id: 6, field: null, shape: edit}
      - &leads
        input: ref('lead_evidence')
        format: sql
        rows: select n as noco_record_id, null::text as osm_type, null::bigint as osm_id from generate_series(1, 20) as n
      - &users {input: "source('raw', 'noco_user')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, field: phone, write_class: scraper}
        - {noco_record_id: 2, field: phone, write_class: person}
        - {noco_record_id: 3, field: phone, write_class: person}
        - {noco_record_id: 4, field: phone, write_class: person}
        - {noco_record_id: 4, field: email, write_class: person}
        - {noco_record_id: 5, field: job_status, write_class: person}
        - {noco_record_id: 6, field: null, write_class: person}

  - name: a_hidden_write_must_have_come_with_its_tag
    description: The tag of 1 is new. That of 2 was there before, 3 has none, and no tag gives a job's status.
    model: lead_writes
    overrides: *named_by_role
    given:
      - input: ref('lead_witnesses')
        rows:
          - {<<: *write, noco_record_id: 1, field: phone, shape: hidden, earlier_tags: '{"phone": "1"}'}
          - {<<: *write, noco_record_id: 2, field: phone, shape: hidden, earlier_tags: *tags}
          - {<<: *write, noco_record_id: 3, field: email, shape: hidden, new_value: "", is_changed: false}
          - {<<: *write, noco_record_id: 4, field: job_status, shape: hidden, new_value: paused}
      - *leads
      - *users
    expect:
      rows:
        - {noco_record_id: 1, field: phone, write_class: scraper}
        - {noco_record_id: 2, field: phone, write_class: person}
        - {noco_record_id: 3, field: email, write_class: person}
        - {noco_record_id: 4, field: job_status, write_class: person}

  - name: other_users_writes_go_by_their_role
    description: A scraper's go by OSM's proof. The search of 7 found nothing, and sent a blank for a blank.
    model: lead_writes
    overrides: *named_by_role
    given:
      - input: ref('lead_witnesses')
        rows:
          - {<<: *write, noco_record_id: 1, field: phone, user_id: person}
          - {<<: *write, noco_record_id: 2, field: phone, user_id: workflow}
          - {<<: *write, noco_record_id: 3, field: phone, user_id: null}
          - {<<: *write, noco_record_id: 4, field: phone, user_id: scraper, shape: edit, new_value: "3"}
          - {<<: *write, noco_record_id: 5, field: phone, user_id: scraper, new_value: "4"}
          - {<<: *write, noco_record_id: 6, field: phone, witness: journal}
          - {<<: *write, noco_record_id: 7, field: website_enrichment_status, shape: edit}
          - {<<: *write, noco_record_id: 7, field: website, shape: edit, new_value: "", is_changed: false}
      - *leads
      - *users
    expect:
      rows:
        - {noco_record_id: 1, field: phone, write_class: person}
        - {noco_record_id: 2, field: phone, write_class: workflow}
        - {noco_record_id: 3, field: phone, write_class: unknown}
        - {noco_record_id: 4, field: phone, write_class: scraper}
        - {noco_record_id: 5, field: phone, write_class: other_scraper}
        - {noco_record_id: 6, field: phone, write_class: osmleads}
        - {noco_record_id: 7, field: website_enrichment_status, write_class: workflow}
