functions:
  - name: differing_fields
    description: The fields of `expected` that a record holds otherwise, NocoDB's own columns aside.
    config: {volatility: stable}
    arguments:
      - {name: expected, data_type: jsonb}
      - {name: record, data_type: jsonb}
    returns: {data_type: "text[]"}

  - name: lead_keys
    description: The key object of a row that is newer than the snapshot, with its OSM object as `osm_ref`.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: lookup_keys
    description: Words for an index. Two key objects that share none are not compared.
    config: {volatility: deterministic}
    arguments:
      - {name: keys, data_type: jsonb}
    returns: {data_type: "text[]"}

  - name: rival_reason
    description: Why a row that came after the plan may be the business that it would add; null if it is not.
    config: {volatility: stable}
    arguments:
      - {name: wanted, data_type: jsonb}
      - {name: other, data_type: jsonb}
      - {name: is_chain, data_type: boolean}
    returns: {data_type: text}

  - name: claimed_fields
    description: The fields of a write that are not proven to be the source's.
    config: {volatility: stable}
    arguments:
      - {name: written, data_type: jsonb}
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
    returns: {data_type: "text[]"}

  - name: write_obstacle
    description: >
      What stands in the way of a refresh or a delete now, as `reason` and `why`. Without a reason the write
      may go, and a delete has its `safety`.
    config: {volatility: stable}
    arguments:
      - {name: kind, data_type: text}
      - {name: written, data_type: jsonb}
      - {name: planned, data_type: jsonb}
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
      - {name: new_comments, data_type: integer}
      - {name: waive_staleness, data_type: boolean}
    returns: {data_type: jsonb}

  - name: undo_step
    description: >
      What reverses an applied action: `kind`, `values_before` and `values_after`. What has to be left has a
      `reason` and a `why`; a refresh that goes back in part has both. `as_left` is the row after our last write.
    config: {volatility: stable}
    arguments:
      - {name: kind, data_type: text}
      - {name: values_before, data_type: jsonb}
      - {name: values_after, data_type: jsonb}
      - {name: as_left, data_type: jsonb}
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
    returns: {data_type: jsonb}
