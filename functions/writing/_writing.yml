functions:
  - name: differing_fields
    description: >
      The fields in which the row differs from `expected`. Columns that NocoDB sets by itself, such as `updated_at`, are
      ignored.
    config: {volatility: stable}
    arguments:
      - {name: expected, data_type: jsonb, description: "The values that the lead should hold, by column name."}
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
    returns: {data_type: "text[]"}

  - name: lead_keys
    description: >
      A row's key object: its normalised name, contacts, address and position, and as `osm_ref` the OSM object that it
      names. It is for rows that were written after the snapshot, and so have not been normalised yet.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
    returns: {data_type: jsonb}

  - name: lookup_keys
    description: >
      The words by which `apply` looks for rows that may be the business it is about to add: its OSM id, name, websites,
      phones, address and neighbourhood. Two businesses that share no such word are not compared.
    config: {volatility: deterministic}
    arguments:
      - {name: keys, data_type: jsonb, description: "A business's normalised name, contacts, address and position."}
    returns: {data_type: "text[]"}

  - name: place_cell
    description: A cell of about a kilometre, or `nowhere` without a position.
    config: {volatility: deterministic}
    arguments:
      - {name: lat, data_type: float8, description: "The latitude in degrees, or null."}
      - {name: lon, data_type: float8, description: "The longitude in degrees, or null."}
    returns: {data_type: text}

  - name: index_keys
    description: >
      The words under which a row that came after the plan is indexed. Each of its `lookup_keys` is there twice: alone,
      and joined with the row's `place_cell`.
    config: {volatility: deterministic}
    arguments:
      - {name: keys, data_type: jsonb, description: "A business's normalised name, contacts, address and position."}
    returns: {data_type: "text[]"}

  - name: search_keys
    description: >
      The words to search that index for, to find rows that may be this business. A chain's branch searches only the
      cells around it and the rows without a position, so that it is not compared with every other branch.
    config: {volatility: deterministic}
    arguments:
      - {name: keys, data_type: jsonb, description: "A business's normalised name, contacts, address and position."}
      - {name: is_chain, data_type: boolean, description: "Whether the business is a branch of a chain."}
    returns: {data_type: "text[]"}

  - name: rival_reason
    description: Why a row that came after the plan may be the business that it would add; null if it is not.
    config: {volatility: stable}
    arguments:
      - {name: wanted, data_type: jsonb, description: "The key object of the business to add."}
      - {name: other, data_type: jsonb, description: "The key object of the row that came after the plan."}
      - {name: is_chain, data_type: boolean, description: "Whether the business is a branch of a chain."}
    returns: {data_type: text}

  - name: claimed_fields
    description: The fields of a write that are not proven to be the source's.
    config: {volatility: stable}
    arguments:
      - {name: written, data_type: jsonb, description: "The values to write, by column name."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, from `recorded_relationships`."}
    returns: {data_type: "text[]"}

  - name: write_obstacle
    description: >
      What stands in the way of a refresh or a delete now, as `reason` and `why`. If the result has no `reason`, the
      write may be sent. For a delete it then holds the result of the twelve checks, as `safety`.
    config: {volatility: stable}
    arguments:
      - {name: kind, data_type: text, description: "`refresh`, `delete`, or `put_back` for a value that we overwrote."}
      - {name: written, data_type: jsonb, description: "The values to write, by column name."}
      - {name: planned, data_type: jsonb, description: "The lead's row as the plan saw it."}
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, from `recorded_relationships`."}
      - {name: is_mapped, data_type: boolean, description: The lead's mapping to the object is still in force.}
      - {name: new_comments, data_type: integer, description: "The comments since the snapshot; null if unreadable."}
      - {name: waive_staleness, data_type: boolean, description: "True for an undo or a clean-up."}
    returns: {data_type: jsonb}

  - name: addition_obstacle
    description: The lead that stands in the way of a create or a restore now, as `reason` and `why`. Null if none does.
    config: {volatility: stable}
    arguments:
      - {name: object_type, data_type: text, description: The type of the business's OSM object.}
      - {name: object_id, data_type: bigint, description: Its id.}
      - {name: wanted, data_type: jsonb, description: The business's key object.}
      - {name: is_chain, data_type: boolean, description: The business is a branch of a chain.}
      - name: late_leads
        data_type: jsonb
        description: The rows and tombstones that came after the plan, each with `noco_record_id`, `reason` and `keys`.
    returns: {data_type: jsonb}
