models:
  - name: suspicious_changes
    description: >
      One row for each create or refresh that looks like vandalism or like a broken extract, whether it is proposed or
      not. No standing approval, sample or approval by kind covers it.
    data_tests:
      - grain: {arguments: {columns: [kind, osm_type, osm_id]}}
    columns:
      - name: kind
        description: "`create` or `refresh`."
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: suspicion
        description: The kind of suspicion, which names the change's group. Of several, the first by the alphabet.
      - name: reasons
        description: Each suspicion with its figures, in the words that a reviewer sees.
      - name: spread
        description: For each suspicious contact, the number of unrelated businesses that got it. Later plans read it.

unit_tests:
  - name: one_contact_is_suspicious_on_strangers_and_not_on_a_chain
    description: >
      1 to 3 get one site, each in another spelling, and 4 had it already. 5 to 7 get their brand's hotline, 8 to 10
      are branches by their names, and 11 to 13 get a site that three leads have. Only two get the email.
    model: suspicious_changes
    overrides: &in_town {macros: {this_region: "'town'"}}
    given:
      - input: ref('lead_assessments')
        format: sql
        rows: |
          select
              n as noco_record_id, 'node' as osm_type, n as osm_id, null as decision, offered::jsonb,
              jsonb_build_object('name', name, 'country', 'MC', 'website', site, 'raw_tags_json', tags) as record
          from (values
              (1, 'Café Amber', '', '', '{"website": "https://casino.example"}'),
              (2, 'Café Birch', '', '', '{"website": "http://birch.casino.example/?ref=2"}'),
              (3, 'Café Cedar', 'cedar.example', '', '{"website": "casino.example/bonus"}'),
              (4, 'Casino', 'casino.example', '', '{"website": "https://casino.example/"}'),
              (5, 'Delta', '', '{"brand": "Quay"}', '{"phone": "+377 93 25 00 01"}'),
              (6, 'Ember', '', '{"brand": "Quay"}', '{"phone": "+377 93 25 00 01"}'),
              (7, 'Fjord', '', '{"brand": "Quay"}', '{"phone": "+377 93 25 00 01"}'),
              (8, 'Grove Port', '', '', '{"phone": "+377 93 25 00 02"}'),
              (9, 'Grove Gare', '', '', '{"phone": "+377 93 25 00 02"}'),
              (10, 'Café Grove', '', '', '{"phone": "+377 93 25 00 02"}'),
              (11, 'Heron', '', '', '{"website": "group.example", "email": "a@b.example"}'),
              (12, 'Ivory', '', '', '{"website": "group.example", "email": "a@b.example"}'),
              (13, 'Juniper', '', '', '{"website": "group.example"}')
          ) as leads (n, name, site, tags, offered)
      - input: ref('region_leads')
        rows:
          - {noco_record_id: 1, site_keys: [group.example]}
          - {noco_record_id: 2, site_keys: [spa.group.example]}
          - {noco_record_id: 3}
          - {noco_record_id: 4, site_keys: [casino.example]}
      - input: ref('stg_leads')
        rows: [{noco_record_id: 1}, {noco_record_id: 2}, {noco_record_id: 3, email: a@group.example}, {noco_record_id: 4}]
      - &none_written {input: "source('ledger', 'unattended_write')", rows: []}
      - &none_before {input: "source('ledger', 'suspicion')", rows: []}
      - &no_creates {input: ref('drafted_creates'), rows: []}
      - &no_objects {input: ref('region_objects'), rows: []}
      - &no_versions {input: ref('object_versions'), rows: []}
      - &no_payloads {input: ref('payload_keys'), rows: []}
      - &no_extracts {input: ref('stg_osm_snapshots'), rows: []}
      - &no_mappings {input: ref('lead_mappings'), rows: []}
    expect:
      rows:
        - &spammed
          osm_id: 1
          suspicion: one new website on unrelated businesses
          reasons: ["suspicious: the same new website arrives on 3 unrelated businesses"]
        - {<<: *spammed, osm_id: 2}
        - {<<: *spammed, osm_id: 3}

  - name: a_create_is_suspicious_for_a_premium_number_or_a_new_contact
    description: 1 to 3 are new. 4 to 6 have shared their site from the start, and 7 has had its number as long.
    model: suspicious_changes
    overrides: *in_town
    given:
      - input: ref('drafted_creates')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, '{}'::jsonb as evidence_json, jsonb_build_object(
                  'name', 'Shop ' || n, 'website', case when n < 4 then 'casino.example' when n < 7 then 'mall.example' end
              ) as values_after
          from generate_series(1, 7) as n
      - input: ref('region_objects')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, md5(n::text)::uuid as payload_key, true as is_live_business,
              now() as business_seen_at, array[case n when 7 then '+33899123456' else '+33145678901' end] as phone_keys
          from generate_series(1, 7) as n
      - input: ref('object_versions')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, md5(n::text)::uuid as payload_key, 'town' as region_id,
              case when n < 4 then '2026-02-01' else '2026-01-01' end::timestamptz as first_seen_at
          from generate_series(1, 7) as n
      - input: ref('stg_osm_snapshots')
        rows: [{region_id: town, data_time: 2026-01-01}, {region_id: town, data_time: 2026-02-01}]
      - &no_offers {input: ref('lead_assessments'), rows: []}
      - &no_leads {input: ref('region_leads'), rows: []}
      - &no_rows {input: ref('stg_leads'), rows: []}
      - *no_payloads
      - *no_mappings
      - *none_written
      - *none_before
    expect:
      rows:
        - {kind: create, osm_id: 1, suspicion: one new website on unrelated businesses}
        - {kind: create, osm_id: 2, suspicion: one new website on unrelated businesses}
        - {kind: create, osm_id: 3, suspicion: one new website on unrelated businesses}
        - {kind: create, osm_id: 7, suspicion: a premium-rate number}

  - name: a_new_premium_number_or_junk_in_a_name_is_suspicious
    description: Lead 2 had its premium number before, and the name of 4 is only respelt.
    model: suspicious_changes
    overrides: *in_town
    given:
      - input: ref('lead_assessments')
        rows:
          - {osm_id: 1, record: {country: FR, phone: "01 45 67 89 01"}, offered: {phone: "01 45 67 89 01;08 99 12 34 56"}}
          - {osm_id: 2, record: {country: FR, phone: "0899123456"}, offered: {phone: "+33 8 99 12 34 56"}}
          - {osm_id: 3, record: {name: Blue Door}, offered: {name: "Blue...Door"}}
          - {osm_id: 4, record: {name: St Johns Bar}, offered: {name: "St. John's Bar"}}
          - {osm_id: 5, record: {}, offered: {address: "Win at www.casino.example", city: "St.-Anna (Nord)"}}
      - *no_leads
      - *no_creates
      - *no_objects
      - *no_versions
      - *no_payloads
      - *no_extracts
      - *no_mappings
      - *no_rows
      - *none_written
      - *none_before
    expect:
      rows:
        - {osm_id: 1, reasons: ["suspicious: +33899123456 is a premium-rate number"]}
        - {osm_id: 3, reasons: ["suspicious: the name gains a doubled mark"]}
        - {osm_id: 5, reasons: ["suspicious: the address gains a web address"]}

  - name: a_contact_adds_up_over_months_and_stays_suspicious
    description: Two leads got the phone of 3 unattended. An earlier plan found the site of 4 on a hundred.
    model: suspicious_changes
    overrides: *in_town
    given:
      - input: source('ledger', 'unattended_write')
        rows:
          - &written
            osm_type: node
            osm_id: 1
            region_id: town
            written_at: 2026-01-03
            values_after: &phone {phone: "+377 93 25 66 66"}
            evidence_json: {record: {name: Amber}}
          - {<<: *written, osm_id: 2, evidence_json: {record: {name: Birch}}}
      - input: source('ledger', 'suspicion')
        rows: [{evidence_json: {spread: {casino.example: 100}}}]
      - input: ref('lead_assessments')
        rows:
          - {osm_type: node, osm_id: 3, record: {name: Cedar}, offered: *phone}
          - {osm_type: node, osm_id: 4, record: {name: Delta}, offered: {website: casino.example}}
          - {osm_type: node, osm_id: 5, record: {name: Ember}, offered: {website: ember.example}}
      - {input: ref('stg_osm_snapshots'), rows: [{region_id: town, data_time: 2026-02-01}]}
      - *no_leads
      - *no_creates
      - *no_objects
      - *no_versions
      - *no_payloads
      - *no_mappings
      - *no_rows
    expect:
      rows:
        - {osm_id: 3, spread: {"+37793256666": 3}}
        - {osm_id: 4, spread: {casino.example: 100}}

  - name: far_more_closures_than_usual_are_suspicious
    description: >
      Of 1,000 leads, 60 had ended before the first extract and 19 in January. 20 more ended in the year that followed,
      and 20 in the month after that, of which half are closed already. The 30 that are to be deleted do not count.
    model: suspicious_changes
    overrides: *in_town
    given:
      - input: ref('stg_osm_snapshots')
        rows:
          - {region_id: town, data_time: 2025-01-01}
          - {region_id: town, data_time: 2025-02-01}
          - {region_id: town, data_time: 2026-02-01}
          - {region_id: town, data_time: 2026-03-01}
      - input: ref('region_objects')
        format: sql
        rows: |
          select
              'node' as osm_type, n as osm_id, null::uuid as payload_key, null::text[] as phone_keys,
              n > 149 as is_live_business,
              case
                  when n <= 20 then '2026-02-01' when n <= 40 then '2025-02-01' when n <= 89 then '2025-01-01'
              end::timestamptz as business_seen_at
          from generate_series(1, 1000) as n
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 1000) as n
      - input: ref('stg_leads')
        format: sql
        rows: |
          select n as noco_record_id, case when n <= 10 then 'CLOSED' end as business_status, '' as email
          from generate_series(1, 1000) as n
      - input: ref('lead_assessments')
        format: sql
        rows: |
          select
              n as noco_record_id, 'node' as osm_type, n as osm_id, '{}'::jsonb as record,
              '{"business_status": "CLOSED"}'::jsonb as offered,
              case when n between 60 and 89 then 'safe_to_delete' end as decision
          from generate_series(11, 149) as n
      - *no_leads
      - *no_creates
      - *no_versions
      - *no_payloads
      - *none_written
      - *none_before
    expect:
      format: sql
      rows: |
        select
            'refresh' as kind, 'node' as osm_type, n as osm_id, 'far more closures than usual' as suspicion,
            array['suspicious: 20 leads close with one monthly map, where 5 would be usual'] as reasons,
            null::jsonb as spread
        from generate_series(1, 20) as n
