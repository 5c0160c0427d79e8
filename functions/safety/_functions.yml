functions:
  - name: lead_safety
    description: >
      The twelve checks, as `decision`, `reasons` and `checks`. It runs the SQL of the safety models for one lead, and
      reads no table. Only undo, clean-up and a late twin waive staleness.
    config: {volatility: stable, meta: {is_one_expression: true, runs_models: true}}
    arguments:
      - {name: lead_row, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, as `recorded_relationships` gathers it."}
      - {name: waive_staleness, data_type: boolean, description: "True to pass the check `source_staleness` whatever the object's presence."}
    returns: {data_type: jsonb}

  - name: in_words
    description: A reason's code as the seed `wordings` words it. Names such as `Email_Found` get backticks.
    config: {volatility: deterministic}
    arguments:
      - {name: reason, data_type: text, description: "A code, such as `marker_set`."}
      - {name: subject, data_type: text, description: "What the reason is about, such as a column's name, or null."}
    returns: {data_type: text}

  - name: canonical_record
    description: A record from NocoDB's API, keyed by column name, with its values as the snapshot spells them.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
    returns: {data_type: jsonb}

  - name: lead_tombstone
    description: What a tombstone keeps of a lead, keyed by the tombstone's columns.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: identities, data_type: "text[]", description: "The objects that the lead stood for, such as node/1."}
      - {name: payload, data_type: jsonb, description: "The object's tags, position and version."}
    returns: {data_type: jsonb}
