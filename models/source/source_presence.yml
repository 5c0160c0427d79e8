models:
  - name: source_presence
    description: >
      One row for each object that this region has ever seen, with whether it is still in OpenStreetMap. It follows
      from the loaded history alone, so it is the same whether a plan ran after each load or once after several.
    config:
      contract: {enforced: true}
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: region_id
        data_type: text
        description: "{{ doc('region_id') }}"
      - name: osm_type
        data_type: text
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        data_type: bigint
        description: "{{ doc('osm_id') }}"
      - name: source_presence_state
        data_type: text
        description: >
          The first that applies of `present` (no extract lacks it), `remap_candidate` (it is gone, and another
          object may replace it), `stale_confirmed` (gone beyond doubt), `deleted_in_osm` (a planet change deleted
          it) and `missing`. Only `stale_confirmed` lets a lead be deleted.
      - name: first_seen_at
        data_type: timestamptz
        description: "{{ doc('source_first_seen_at') }}"
      - name: last_seen_at
        data_type: timestamptz
        description: "{{ doc('source_last_seen_at') }}"
      - name: first_missing_at
        data_type: timestamptz
        description: "{{ doc('source_first_missing_at') }}"
      - name: consecutive_missing_snapshots
        data_type: integer
        description: "{{ doc('source_consecutive_missing_snapshots') }}"
      - name: last_seen_snapshot_id
        data_type: text
        description: "{{ doc('source_last_seen_snapshot_id') }}"
      - name: first_missing_snapshot_id
        data_type: text
        description: "{{ doc('source_first_missing_snapshot_id') }}"
      - name: latest_snapshot_id
        data_type: text
        description: This region's newest complete extract.
      - name: extract_metadata_json
        data_type: jsonb
        description: >
          Empty for a live object. Else `holds`, the reasons why it is not stale, and `held_by`, the regions behind
          each; `confirmed_by` while a person's word that it is gone stands.
      - name: completeness_status
        data_type: text
        description: >
          `unknown` when no extract looked for the object, or its absence is uncertain. Else `complete`.

unit_tests:
  - name: each_presence_state_follows_from_the_absence
    description: An open remap outranks staleness (5), but leaves an object present that only lost its tags (6).
    model: source_presence
    overrides:
      macros: {this_region: "'here'"}
    given:
      - input: ref('region_objects')
        rows:
          - {osm_type: node, osm_id: 1, is_live: true}
          - {osm_type: node, osm_id: 2, is_live: false}
          - {osm_type: node, osm_id: 3, is_live: false}
          - {osm_type: node, osm_id: 4, is_live: false}
          - {osm_type: node, osm_id: 5, is_live: false}
          - {osm_type: node, osm_id: 6, is_live: true}
          - {osm_type: node, osm_id: 7, is_live: false}
      - input: ref('absent_objects')
        rows:
          - {osm_type: node, osm_id: 2, is_absent: true, is_stale: false, is_uncertain: false}
          - {osm_type: node, osm_id: 3, is_absent: true, is_stale: false, is_uncertain: false, deleted_at: 2025-01-03}
          - {osm_type: node, osm_id: 4, is_absent: true, is_stale: true, is_uncertain: false, deleted_at: 2025-01-03}
          - {osm_type: node, osm_id: 5, is_absent: true, is_stale: true, is_uncertain: false}
          - {osm_type: node, osm_id: 7, is_absent: false, is_stale: false, is_uncertain: true}
      - input: ref('answered_doubts')
        rows:
          - {noco_record_id: 4, kind: collision, holds_lead: false}
          - {noco_record_id: 5, kind: remap, holds_lead: true}
          - {noco_record_id: 6, kind: duplicate, holds_lead: true}
      - input: ref('lead_mappings')
        format: sql
        rows: select n as noco_record_id, 'node' as osm_type, n as osm_id from generate_series(1, 7) as n
      - {input: "ref('stg_osm_snapshots')", rows: []}
    expect:
      rows:
        - {osm_id: 1, source_presence_state: present, completeness_status: complete}
        - {osm_id: 2, source_presence_state: missing, completeness_status: complete}
        - {osm_id: 3, source_presence_state: deleted_in_osm, completeness_status: complete}
        - {osm_id: 4, source_presence_state: stale_confirmed, completeness_status: complete}
        - {osm_id: 5, source_presence_state: remap_candidate, completeness_status: complete}
        - {osm_id: 6, source_presence_state: present, completeness_status: complete}
        - {osm_id: 7, source_presence_state: present, completeness_status: unknown}
