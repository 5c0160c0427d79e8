models:
  - name: stg_mappings
    description: One row for each mapping, active or ended.
  - name: stg_decided_candidates
    description: One row for each candidate that a person accepted or rejected.
  - name: stg_rejected_actions
    description: One row for each fingerprint whose newest decision is a rejection. An undo is one too.
