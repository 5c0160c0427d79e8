models:
  - name: lead_status
    description: >
      One row for each lead that a plan has inspected and that is still in the table. Its values are those of the last
      snapshot, or of a later write by osmleads.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [noco_record_id]}}
    columns:
      - name: noco_record_id
        data_type: bigint
        description: "{{ doc('noco_record_id') }}"
      - name: region
        data_type: text
        description: >
          The region that speaks for the lead. That is the one with its object, and else the first by name that
          inspects it.
      - name: osm_type
        data_type: text
        description: The type of the object that the lead is mapped to. Null if it has none.
      - name: osm_id
        data_type: bigint
        description: That object's id.
      - name: presence
        data_type: text
        description: >
          Whether that object is `present`, `missing`, `deleted_in_osm`, a `remap_candidate` or `stale_confirmed`.
      - name: is_closed
        data_type: boolean
        description: Its `business_status` says closed for good, or OSM says that the business is gone.
      - name: duplicate_of
        data_type: bigint
        description: The lead whose business this row doubles.
      - name: is_kept_current
        data_type: boolean
        description: osmleads follows its object, and OSM owns most of its fields.
      - name: lat
        data_type: double precision
        description: The latitude of its object, or else the row's own.
      - name: lon
        data_type: double precision
        description: The longitude of its object, or else the row's own.
      - name: limited_by
        data_type: text
        description: >
          What keeps it from being kept current. It is a rule of the seed `coverage_limits`, `other_source`, or
          `other_region` where the region of its object has no plan yet.
      - name: gone_reason
        data_type: text
        description: Why OSM says that the business is gone. Null if it does not.
      - name: name
        data_type: text
        description: The lead's `name`.
      - name: category
        data_type: text
        description: The lead's `category`.
      - name: address
        data_type: text
        description: The lead's `address`.
      - name: city
        data_type: text
        description: The lead's `city`.
      - name: country
        data_type: text
        description: The lead's country, as an ISO code.
      - name: phone
        data_type: text
        description: The lead's `phone`.
      - name: website
        data_type: text
        description: The lead's `website`.
      - name: source
        data_type: text
        description: The lead's `source`.

unit_tests:
  - name: a_lead_is_listed_as_the_table_has_it_after_our_last_write
    description: >
      Since the snapshot, 2 was marked closed, 3 deleted and 4 created. 5 is in the trash, a person removed 6, and 7 was
      detached, and Google calls it closed. The snapshot already shows the write to 1.
    model: lead_status
    given:
      - input: source('ledger', 'lead_standing')
        format: sql
        rows: |
          select
              n as noco_record_id, 'monaco' as region_id, 1.0::float as lat, 2.0::float as lon,
              null::text as limited_by, null::text as gone_reason, 'MC' as country
          from generate_series(1, 7) as n
      - input: source('raw', 'lead')
        rows:
          - {id: 1, name: Edited Since, business_status: CLOSED_TEMPORARILY}
          - {id: 2, name: Before}
          - {id: 3, name: Deleted}
          - {id: 5, name: Trashed, __nc_deleted: true}
          - {id: 7, name: Detached, business_status: permanently_closed}
      - {input: "source('raw', 'lead_snapshot')", rows: [{journal_mark: 1}]}
      - {input: "source('raw', 'setting')", rows: [{noco_table_id: leads}]}
      - input: source('ledger', 'write_journal')
        rows:
          - {id: 1, action_id: 1, event: applied, noco_record_id: 1, record_json: '{"name": "Ours"}'}
          - {id: 2, action_id: 1, event: applied, noco_record_id: 2, record_json: '{"business_status": "CLOSED"}'}
          - {id: 3, action_id: 2, event: applied, noco_record_id: 3}
          - {id: 4, action_id: 3, event: applied, noco_record_id: 4, record_json: '{"name": "New"}'}
          - {id: 5, action_id: 2, event: intent, noco_record_id: 1}
      - input: source('ledger', 'action')
        rows: [{id: 1, kind: refresh}, {id: 2, kind: delete}, {id: 3, kind: create}]
      - input: source('ledger', 'noco_lead_mapping')
        rows:
          - &mapping {noco_table_id: leads, noco_record_id: 1, osm_type: node, osm_id: 1, active: true}
          - {<<: *mapping, noco_record_id: 2, osm_id: 2}
          - {<<: *mapping, noco_record_id: 4, osm_id: 4}
          - {<<: *mapping, noco_record_id: 7, osm_id: 7, active: false}
      - input: source('ledger', 'osm_source_object')
        rows: [{osm_type: node, osm_id: 1, source_payload_json: '{"lat": 43, "lon": 7}'}]
      - {input: "source('ledger', 'osm_source_presence')", rows: []}
      - {input: "source('ledger', 'duplicate_in_force')", rows: []}
    expect:
      rows:
        - {noco_record_id: 1, name: Edited Since, is_closed: false, is_kept_current: true, lat: 43}
        - {noco_record_id: 2, name: null, is_closed: true, is_kept_current: true, lat: 1}
        - {noco_record_id: 4, name: New, is_closed: false, is_kept_current: true, lat: 1}
        - {noco_record_id: 7, name: Detached, is_closed: true, is_kept_current: false, lat: 1}
