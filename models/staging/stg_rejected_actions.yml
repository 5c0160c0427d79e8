models:
  - name: stg_rejected_actions
    description: One row for each proposed change whose newest decision is a rejection. An undo is one too.
    data_tests:
      - grain: {arguments: {columns: [fingerprint]}}
    columns:
      - name: fingerprint
        description: A hash of what the action changes, which is the same in every plan that proposes it.
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
