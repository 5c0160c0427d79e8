functions:
  - name: lead_safety
    description: >
      The twelve checks, as `decision`, `reasons` and `checks`. It reads no table. Only undo and clean-up
      waive staleness.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, as `recorded_relationships` gathers it."}
      - {name: waive_staleness, data_type: boolean, description: "True to pass the check `source_staleness` whatever the object's presence."}
    returns: {data_type: jsonb}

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
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, as `recorded_relationships` gathers it."}
      - {name: payload, data_type: jsonb, description: "The object's tags, position and version."}
    returns: {data_type: jsonb}
