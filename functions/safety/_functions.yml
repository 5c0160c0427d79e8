functions:
  - name: lead_safety
    description: >
      The twelve checks, as `decision`, `reasons` and `checks`. It reads no table. Only undo and clean-up
      waive staleness.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
      - {name: waive_staleness, data_type: boolean}
    returns: {data_type: jsonb}

  - name: canonical_record
    description: A record from NocoDB's API, keyed by column name, with its values as the snapshot spells them.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: lead_tombstone
    description: What a tombstone keeps of a lead, keyed by the tombstone's columns.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
      - {name: payload, data_type: jsonb}
    returns: {data_type: jsonb}
