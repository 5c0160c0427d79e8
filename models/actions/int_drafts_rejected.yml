models:
  - name: int_drafts_rejected
    description: One row for each drafted action that a person rejected or undid, and has not asked for again.
    data_tests:
      - grain: {arguments: {columns: [fingerprint]}}
    columns:
      - name: fingerprint
        description: "{{ doc('action_fingerprint') }}"
