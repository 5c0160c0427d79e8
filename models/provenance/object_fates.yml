models:
  - name: object_fates
    description: One row for each mapped lead, with what its object's tags say has become of its business.
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: object_state
        description: >
          `business`; `absent`; `closed` by its tags; `stripped` of name and trade; `tradeless` but named; `paused`
          if it is that until it reopens; `unnamed` if it has lost its name, or `name_given_up` if that is now its
          `old_name`; in an `other_use` that we cannot compare; or of an `unknown_kind` that no key or profile knows.
      - name: doubt
        description: Why a person must say whether the business has ended, as a code. Null if nobody need be asked yet.
      - name: doubted_tags
        description: The tags that raise the doubt, in backticks, where the code alone does not name them.
      - name: doubt_key
        description: What an answer to the doubt is recognised by, unless there is a `closing_tag`.
      - name: closure
        description: "{{ doc('leads_closure') }}"
      - name: closing_tag
        description: "{{ doc('leads_closing_tag') }}"
      - name: has_our_status
        description: The lead's `business_status` is one that a refresh wrote.
      - name: looks_alive
        description: The object still has the trade, or has a name and has not said since that the business ended.

unit_tests:
  - name: each_fate_of_an_object_has_its_state
    description: >
      5 was always nameless, and 6 has lost its name. No extract showed 8 or 9 as a business, but the category of 8
      is no tag any more.
    model: object_fates
    overrides: &here {macros: {this_region: "'here'"}}
    given:
      - input: ref('object_payloads')
        rows:
          - {osm_type: node, osm_id: 1, is_live: true, is_closed: false, is_business: true}
          - {osm_type: node, osm_id: 2, is_live: false}
          - &live {osm_type: node, osm_id: 3, is_live: true, is_closed: false, is_business: false, has_trade: false,
                   tags: {name: Alba, "construction:amenity": cafe}, business_tags: {amenity: cafe},
                   lifecycle: {state: paused}}
          - {<<: *live, osm_id: 4, is_closed: true}
          - {<<: *live, osm_id: 5, has_trade: true, tags: {amenity: cafe}}
          - {<<: *live, osm_id: 6, has_trade: true, tags: {amenity: cafe}}
          - {<<: *live, osm_id: 7, tags: {building: "yes"}}
          - {<<: *live, osm_id: 8, tags: {building: cafe}, business_tags: null}
          - {<<: *live, osm_id: 9, tags: {sport: climbing}, business_tags: null}
      - input: ref('lead_baselines')
        rows:
          - {noco_record_id: 1}
          - {noco_record_id: 2}
          - {noco_record_id: 3}
          - {noco_record_id: 4}
          - {noco_record_id: 5}
          - {noco_record_id: 6, evidence: {business_name: Blue Door}}
          - {noco_record_id: 7}
          - {noco_record_id: 8, field_values: {category: cafe}}
          - {noco_record_id: 9, field_values: {category: climbing}}
      - &mappings
        input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 9) as n
      - &settings
        input: source('raw', 'setting')
        rows: [{min_missing_snapshots: 2, min_missing_days: 60}]
      - &snapshots
        input: ref('stg_osm_snapshots')
        rows:
          - {region_id: here, data_time: "2026-02-01", is_misdated: false}
          - {region_id: here, data_time: "2026-03-02", is_misdated: false}
          - {region_id: here, data_time: "2026-09-01", is_misdated: true}
          - {region_id: there, data_time: "2026-09-01", is_misdated: false}
      - &no_spans {input: "source('raw', 'osm_object')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, object_state: business}
        - {noco_record_id: 2, object_state: absent}
        - {noco_record_id: 3, object_state: paused}
        - {noco_record_id: 4, object_state: closed}
        - {noco_record_id: 5, object_state: business}
        - {noco_record_id: 6, object_state: unnamed}
        - {noco_record_id: 7, object_state: stripped}
        - {noco_record_id: 8, object_state: stripped}
        - {noco_record_id: 9, object_state: unknown_kind}

  - name: lost_tags_need_the_count_and_the_wait_of_an_absence
    description: >
      The newest extract is 60 days after 1 was last a business, and 59 after 2. Only one extract showed 3. And 4 kept
      its name until February.
    model: object_fates
    overrides: *here
    given:
      - input: ref('object_payloads')
        rows:
          - &stripped {<<: *live, osm_id: 1, tags: {}, lifecycle: null, first_seen_at: "2025-01-01",
                       business_seen_at: "2026-01-01"}
          - {<<: *stripped, osm_id: 2, business_seen_at: "2026-01-02"}
          - {<<: *stripped, osm_id: 3, first_seen_at: "2026-03-02"}
          - {<<: *stripped, osm_id: 4}
      - input: source('raw', 'osm_object')
        rows: [{region_id: here, osm_type: node, osm_id: 4, tags: {name: Alba}, last_seen_at: "2026-02-01"}]
      - &hotels
        input: ref('lead_baselines')
        format: sql
        rows: |
          select
              generate_series(1, 9) as noco_record_id, '{"category": "hotel"}'::jsonb as field_values,
              '{"business_name": "Alba", "proofs": {"business_status": "refresh"}}'::jsonb as evidence
      - *snapshots
      - *mappings
      - *settings
    expect:
      rows:
        - {noco_record_id: 1, closure: no name and no trade}
        - {noco_record_id: 2, closure: null}
        - {noco_record_id: 3, closure: null}
        - {noco_record_id: 4, closure: null}

  - name: an_object_that_keeps_its_name_is_asked_about_and_not_closed
    description: >
      The hotel Alba has lost name and trade (1), and closes. It keeps its name under an unknown key (2), a mistyped one
      (3), or on its pool (4), of which only the row knows that it was more (5). The tags of 6 had said "disused" since.
      The bank of 7 had left before the hotel came. 8 is a club, and 9 a building with stars.
    model: object_fates
    overrides: *here
    given:
      - input: ref('object_payloads')
        rows:
          - {<<: *stripped, tags: {leisure: swimming_pool}}
          - {<<: *stripped, osm_id: 2, tags: {name: Alba, historic: castle, phone: "1"}}
          - {<<: *stripped, osm_id: 3, tags: {name: Alba, Tourism: hotel}}
          - {<<: *stripped, osm_id: 4, tags: &pool {name: Alba, leisure: swimming_pool}}
          - {<<: *stripped, osm_id: 5, tags: *pool, business_tags: *pool, is_business: true, category: swimming_pool}
          - {<<: *stripped, osm_id: 6, tags: {name: Alba}}
          - <<: *stripped
            osm_id: 7
            is_closed: true
            lifecycle: {state: ended, evidence: disused trade, tag: "was:amenity=bank"}
            category: hotel
            tags: {name: Alba, "was:amenity": bank}
            business_tags: {tourism: hotel, "was:amenity": bank}
          - {<<: *stripped, osm_id: 8, tags: {name: Alba, club: music, phone: "1"}}
          - {<<: *stripped, osm_id: 9, tags: {name: Alba, building: hotel, stars: "3"}}
      - input: source('raw', 'osm_object')
        rows: [{region_id: here, osm_type: node, osm_id: 6, tags: {"disused:tourism": hotel}, last_seen_at: "2026-02-01"}]
      - *hotels
      - *snapshots
      - *mappings
      - *settings
    expect:
      rows:
        - {noco_record_id: 1, closure: no name and no trade, doubt: null, looks_alive: false}
        - &asked
          noco_record_id: 2
          closure: null
          doubt: trade_lost
          looks_alive: true
        - {<<: *asked, noco_record_id: 3}
        - {<<: *asked, noco_record_id: 4}
        - {<<: *asked, noco_record_id: 5}
        - {<<: *asked, noco_record_id: 7}
        - {<<: *asked, noco_record_id: 8}
        - {<<: *asked, noco_record_id: 9}
        - {<<: *asked, noco_record_id: 6, looks_alive: false}

  - name: a_name_that_is_given_up_closes_and_another_use_is_a_question
    description: >
      The hotel's name has become its `old_name`, without contacts (1) and with a phone (2). That of 3 is an earlier
      tenant's. 4 is a shelter now, and 5 a hostel.
    model: object_fates
    overrides: *here
    given:
      - input: ref('object_payloads')
        rows:
          - &nameless {<<: *stripped, has_trade: true, tags: {tourism: hotel, old_name: Alba}}
          - {<<: *nameless, osm_id: 2, tags: {tourism: hotel, old_name: Alba, phone: "1"}}
          - {<<: *nameless, osm_id: 3, tags: {tourism: hotel, old_name: Orion}}
          - {<<: *nameless, osm_id: 4, is_business: true, category: shelter, tags: {name: Alba, amenity: shelter}}
          - {<<: *nameless, osm_id: 5, is_business: true, category: hostel, tags: {name: Alba, tourism: hostel}}
      - *no_spans
      - *hotels
      - *snapshots
      - *mappings
      - *settings
    expect:
      rows:
        - {noco_record_id: 1, closure: former name, doubt: null}
        - {noco_record_id: 2, closure: null, doubt: name_now_former}
        - {noco_record_id: 3, closure: null, doubt: null}
        - {noco_record_id: 4, closure: null, doubt: trade_replaced}
        - {noco_record_id: 5, closure: null, doubt: null}
