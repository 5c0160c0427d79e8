models:
  - name: stg_osm_snapshots
    description: One row a complete snapshot that was its region's newest when it was taken in.
