data_tests:
  - name: stale_objects_have_their_evidence
    description: >
      An object is stale_confirmed without two missing snapshots and 60 days. Take back your changes to the
      models of presence, or report this as a bug.
