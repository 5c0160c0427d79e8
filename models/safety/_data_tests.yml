data_tests:
  - name: a_lead_and_an_object_are_mapped_once
    description: The matching models tie one lead or object to two others; correct the rule that was changed.
  - name: every_inspected_lead_is_accounted_for
    description: A lead has neither mapping nor candidate, or no protection row; correct the rule that was changed.
  - name: actions_keep_to_the_safety_rules
    description: An action breaks a rule that no model may lift; correct the model that was changed.
  - name: each_marker_claims_source_columns
    description: In workflow_markers.csv, `claims` must be `all` or column names separated by spaces.
