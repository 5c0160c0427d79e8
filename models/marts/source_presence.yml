models:
  - name: source_presence
    description: >
      One row an object that this region has ever seen. It follows from the loaded history alone, so it is the
      same whether a plan ran after each load or once after several.
    columns:
      - name: source_presence_state
        description: present, missing, stale_confirmed, remap_candidate or deleted_in_osm.
      - name: consecutive_missing_snapshots
        description: This region's counted absences since it last saw the object.
      - name: extract_metadata_json
        description: >
          Empty for a live object. Else `holds`, the reasons why it is not stale, and `held_by`, the regions
          behind each.
      - name: completeness_status
        description: "`unknown` when no snapshot looked for the object, or its absence is uncertain."
