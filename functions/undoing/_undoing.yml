functions:
  - name: undo_step
    description: >
      The action that reverses an applied one, as `kind`, `values_before` and `values_after`. If it cannot be reversed,
      the result has `reason` and `why` instead. A refresh of which only some fields can go back has all five.
    config: {volatility: stable}
    arguments:
      - {name: kind, data_type: text, description: The applied action's kind.}
      - {name: values_before, data_type: jsonb, description: The values that it replaced.}
      - {name: values_after, data_type: jsonb, description: The values that it wrote.}
      - {name: as_left, data_type: jsonb, description: The row after our last write.}
      - {name: record, data_type: jsonb, description: The row today. Null if it is gone.}
      - {name: relationships, data_type: jsonb, description: The row's evidence today.}
      - {name: is_written_again, data_type: boolean, description: A later write of ours to this lead still stands.}
      - {name: is_mapped, data_type: boolean, description: The lead's mapping to this object is still in force.}
      - {name: has_other_lead, data_type: boolean, description: The deleted lead's object has got another lead.}
    returns: {data_type: jsonb}

  - name: undo_action
    description: The `reasons`, `evidence_json` and `fingerprint` of the action that reverses an applied one.
    config: {volatility: stable}
    arguments:
      - {name: action_id, data_type: bigint, description: The applied action.}
      - {name: step, data_type: jsonb, description: What `undo_step` made of it.}
      - {name: record, data_type: jsonb, description: The row today. Null if it is gone.}
      - {name: relationships, data_type: jsonb, description: The row's evidence today.}
      - {name: mapping_id, data_type: bigint, description: The last mapping of the lead to the action's object.}
      - {name: adoption_outcome, data_type: text, description: How that mapping came about.}
      - {name: baseline_id, data_type: jsonb, description: The baseline that stood before the write.}
    returns: {data_type: "table (reasons text[], evidence_json jsonb, fingerprint text)"}

  - name: put_back_step
    description: >
      What returns the work that a write wiped out, as `kind`, `values_before` and `values_after`. A deleted lead is
      restored with the edit; of a refresh, only the overwritten fields go back.
    config: {volatility: stable}
    arguments:
      - {name: kind, data_type: text, description: "The write's kind, `refresh` or `delete`."}
      - {name: values_before, data_type: jsonb, description: "What the write replaced, as its plan saw it."}
      - {name: record, data_type: jsonb, description: "The row as the write left it, or null if it is gone."}
      - {name: lost_values, data_type: jsonb, description: "What someone set between the check and the write, or null."}
    returns: {data_type: jsonb}
