models:
  - name: lead_mappings
    description: >
      One row for each of the region's objects that has a lead. `mapping_id` is null for an adoption that this
      build makes. `has_lead` is false when someone deleted or trashed the row.
  - name: mappings_in_doubt
    description: One row for each automatic mapping that would not be made today. It stands until a person detaches it.
  - name: business_identities
    description: One row for each distinct normalised identity of a mapped business.
  - name: candidates
    description: >
      One row for each question to a person, and for each unmatched lead. `decision` is null while it is open.
      `holds_create` stops its object's creation, and `holds_lead` its lead's refresh and deletion.
  - name: lead_protections
    description: One row for each inspected lead, mapped or not, with the marks that protect it.
  - name: lead_assessments
    description: >
      One row for each mapped lead that is offered a change, was changed by others, or may be deleted: its
      record, its evidence, the class of each field and, where deletion is in question, the twelve checks.
  - name: actions
    description: One row for each change that a plan would freeze.
  - name: held_actions
    description: One row for each change that is not proposed, with the reasons.

data_tests:
  - name: a_lead_and_an_object_are_mapped_once
    description: The matching models tie one lead or object to two others; correct the rule that was changed.
  - name: every_inspected_lead_is_accounted_for
    description: A lead has neither mapping nor candidate, or no protection row; correct the rule that was changed.
  - name: actions_keep_to_the_safety_rules
    description: An action breaks a rule that no model may lift; correct the model that was changed.
  - name: each_marker_claims_source_columns
    description: In workflow_markers.csv, `claims` must be `all` or column names separated by spaces.
