models:
  - name: profile_eligibility
    description: >
      One row an object that this region has ever seen and a profile of the region, judged on the object's
      newest payload. Presence never reads it.
    columns:
      - name: eligibility_state
        description: active, out_of_scope, excluded or pending_review.
      - name: rule_evidence_json
        description: >
          `reason`; the deciding `rule` and the `tag` that met it; `taken_by`, the rule that gives the taxonomy;
          and `compared_hash`, the hash of the tags on which a person's decision rests.
