models:
  - name: stg_decided_candidates
    description: >
      One row for each candidate (a question put to a person) that was accepted or rejected, unless the answer was
      taken back.
    data_tests:
      - grain: {arguments: {columns: [candidate_id]}}
    columns:
      - name: candidate_id
        description: The candidate's id in `ledger.adoption_candidate`.
      - name: kind
        description: What was asked, such as `match`, `remap` or `duplicate`.
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: compared_hash
        description: A hash of the values that the person compared. The answer stands while they keep it.
      - name: evidence_json
        description: What the person was shown. The answer also stands while that is the same.
      - name: decision
        description: Either `accepted` or `rejected`.
