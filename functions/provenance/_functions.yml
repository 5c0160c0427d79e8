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

  - name: downstream_evidence
    description: The downstream rows that match a lead, and whether all tables could be read.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: live, data_type: jsonb, description: "What was read since the snapshot, or null to go by the snapshot alone."}
    returns: {data_type: jsonb}

  - name: tags_history
    description: The different sets of tags that extracts showed for an object, oldest first.
    config: {volatility: stable}
    arguments:
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
    returns: {data_type: jsonb}

  - name: has_foreign_row_meta
    description: Whether row meta holds anything but NocoDB's stamps of who sent a column.
    config: {volatility: deterministic}
    arguments:
      - {name: row_meta, data_type: jsonb, description: "The row's `nc_row_meta`."}
    returns: {data_type: boolean}

  - name: row_meta_pattern
    description: Who sent which columns together, without the times. Equal for rows that were written in the same way.
    config: {volatility: stable}
    arguments:
      - {name: row_meta, data_type: jsonb, description: "The row's `nc_row_meta`."}
    returns: {data_type: text}

  - name: others_stamps
    description: The stamps that a lead's row meta holds or held and our writes did not leave, each with its field if known.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
    returns: {data_type: jsonb}

  - name: lead_changes
    description: Every change to a lead that is not ours, with its author's role and its fields if known.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: live, data_type: jsonb, description: "What was read since the snapshot, or null to go by the snapshot alone."}
    returns: {data_type: jsonb}

  - name: lead_evidence
    description: >
      The part of a lead's relationships that no plan decides. `live` is null, or what was read since the
      snapshot (comments, changes, downstream_tables, downstream_rows).
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
      - {name: live, data_type: jsonb, description: "What was read since the snapshot, or null to go by the snapshot alone."}
    returns: {data_type: jsonb}

  - name: recorded_presence
    description: An object's presence as the ledger has it, or null.
    config: {volatility: stable}
    arguments:
      - {name: object_type, data_type: text, description: "`node`, `way` or `relation`."}
      - {name: object_id, data_type: bigint, description: "The object's number."}
    returns: {data_type: jsonb}

  - name: recorded_relationships
    description: All the evidence that `lead_safety` needs, from the ledger and the snapshot.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: live, data_type: jsonb, description: "What was read since the snapshot, or null to go by the snapshot alone."}
    returns: {data_type: jsonb}

  - name: field_claims
    description: Who other than the source lays claim to which fields, strongest first.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, as `recorded_relationships` gathers it."}
    returns: {data_type: jsonb}

  - name: proves_scraped_value
    description: Whether OSM explains a value that a scraper or a shared user wrote after adoption.
    config: {volatility: deterministic}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "The value that the lead holds in that column."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, as `recorded_relationships` gathers it."}
    returns: {data_type: boolean}

  - name: field_provenance
    description: For each field that the source may write, its `class` and the `evidence` for it.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: relationships, data_type: jsonb, description: "The lead's evidence, as `recorded_relationships` gathers it."}
    returns: {data_type: jsonb}
