functions:
  - name: proves_source_id
    description: Whether an id column is blank or names one of the identities, such as node/1.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "The value that the lead holds in that column."}
      - {name: identities, data_type: "text[]", description: "The objects that the lead stands or stood for, such as node/1."}
    returns: {data_type: boolean}

  - name: prove_baseline
    description: >
      A lead's first baseline, as `values` and `evidence`. It holds only the fields that the row's own
      raw_tags_json or one of `source_tags`, the object's tags as extracts showed them, prove.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: source_tags, data_type: jsonb, description: "The sets of tags that extracts showed for the object, oldest first."}
      - {name: identities, data_type: "text[]", description: "The objects that the lead stands or stood for, such as node/1."}
    returns: {data_type: jsonb}

  - name: baseline_after_write
    description: The baseline that follows a verified write, as `values` and `evidence`.
    config: {volatility: deterministic}
    arguments:
      - {name: previous_values, data_type: jsonb, description: "The current baseline's values, or null."}
      - {name: previous_evidence, data_type: jsonb, description: "The current baseline's evidence, or null."}
      - {name: written, data_type: jsonb, description: "The values that were written, by column name."}
      - {name: payload, data_type: jsonb, description: "The object's tags, position and version."}
      - {name: proof, data_type: text, description: "The proof to record for each written field, such as `refresh`."}
    returns: {data_type: jsonb}

  - name: downstream_keys
    description: The keys by which a lead and a downstream row find each other.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: source_id, data_type: text, description: "A lead's `Id`, as text."}
      - {name: domain_name, data_type: text, description: "A bare domain, or null."}
      - {name: email, data_type: text, description: "One or more email addresses, or null."}
      - {name: website, data_type: text, description: "A web address, as someone wrote it."}
    returns: {data_type: "text[]"}

  - name: has_foreign_row_meta
    description: Whether row meta holds anything but NocoDB's stamps of who sent a column.
    config: {volatility: deterministic}
    arguments:
      - {name: row_meta, data_type: jsonb, description: "The row's `nc_row_meta`."}
    returns: {data_type: boolean}

  - name: recorded_presence
    description: An object's presence as the ledger has it, or null.
    config: {volatility: stable}
    arguments:
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
    returns: {data_type: jsonb}

  - name: tags_history
    description: The different sets of tags that extracts showed for an object, oldest first.
    config: {volatility: stable}
    arguments:
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
      - name: known_by
        data_type: timestamptz
        description: Only extracts count that the first plan from this time on could see. Null for all.
    returns: {data_type: jsonb}

  - name: lead_identities
    description: The objects that a lead stands or stood for, such as node/1.
    config: {volatility: stable}
    arguments:
      - {name: lead_id, data_type: bigint, description: "The lead's `Id`."}
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
    returns: {data_type: "text[]"}

  - name: is_first_choice
    description: >
      Whether the old scraper makes this value from these tags. `contact:phone` is not its choice where there is a
      `phone`, and a blank never is.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "The value in that column."}
      - {name: tags, data_type: jsonb, description: "An object's tags, or null."}
    returns: {data_type: boolean}

  - name: is_scrapers_bookkeeping
    description: Whether a scraper's visit makes such a change to a column that no tag gives.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: old_value, data_type: text, description: "What it held before."}
      - {name: new_value, data_type: text, description: "What it held afterwards, or null if that was not kept."}
    returns: {data_type: boolean}

  - name: osm_proves
    description: Whether the baseline's tags or an extract explain a value that the baseline does not hold.
    config: {volatility: stable}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "The value in that column."}
      - {name: baseline_values, data_type: jsonb, description: "The values of the lead's baseline."}
      - {name: lead_id, data_type: bigint, description: "The lead's `Id`."}
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
      - name: known_by
        data_type: timestamptz
        description: Only extracts count that the first plan from this time on could see. Null for all.
    returns: {data_type: boolean}

  - name: late_twin_of
    description: >
      If this row is the second that one create of ours made, and still equals what was sent, the mapping of the first.
      Otherwise null.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
    returns: {data_type: bigint}

  - name: recorded_relationships
    description: >
      All the evidence that `lead_safety` needs, and each field's owner under `provenance`. It runs the SQL of the
      provenance models for one lead.
    config: {volatility: stable, meta: {is_one_expression: true, runs_models: true}}
    arguments:
      - {name: lead_row, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - name: live
        data_type: jsonb
        description: >
          What was read since the snapshot (comments, changes, downstream_tables, downstream_rows), or null to go by
          the snapshot alone.
    returns: {data_type: jsonb}
