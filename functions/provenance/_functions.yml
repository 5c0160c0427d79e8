functions:
  - name: proves_source_id
    description: Whether an id column is blank or names one of the identities, such as node/1.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text}
      - {name: value, data_type: text}
      - {name: identities, data_type: "text[]"}
    returns: {data_type: boolean}

  - name: prove_baseline
    description: >
      A lead's first baseline, as `values` and `evidence`. It holds only the fields that the row's own
      raw_tags_json or the object's tags prove.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: tags, data_type: jsonb}
      - {name: identities, data_type: "text[]"}
    returns: {data_type: jsonb}

  - name: baseline_after_write
    description: The baseline that follows a verified write, as `values` and `evidence`.
    config: {volatility: deterministic}
    arguments:
      - {name: previous_values, data_type: jsonb}
      - {name: previous_evidence, data_type: jsonb}
      - {name: written, data_type: jsonb}
      - {name: payload, data_type: jsonb}
      - {name: proof, data_type: text}
    returns: {data_type: jsonb}

  - name: downstream_keys
    description: The keys by which a lead and a downstream row find each other.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: source_id, data_type: text}
      - {name: domain_name, data_type: text}
      - {name: email, data_type: text}
      - {name: website, data_type: text}
    returns: {data_type: "text[]"}

  - name: downstream_evidence
    description: The downstream rows that match a lead, and whether all tables could be read.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: live, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: lead_changes
    description: Every change to a lead that is not ours, with its author's role and its fields if known.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: live, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: lead_evidence
    description: >
      The part of a lead's relationships that no plan decides. `live` is null, or what was read since the
      snapshot (comments, changes, downstream_tables, downstream_rows).
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: object_type, data_type: text}
      - {name: object_id, data_type: bigint}
      - {name: live, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: recorded_presence
    description: An object's presence as the ledger has it, or null.
    config: {volatility: stable}
    arguments:
      - {name: object_type, data_type: text}
      - {name: object_id, data_type: bigint}
    returns: {data_type: jsonb}

  - name: recorded_relationships
    description: All the evidence that `lead_safety` needs, from the ledger and the snapshot.
    config: {volatility: stable}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: live, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: field_claims
    description: Who other than the source lays claim to which fields, strongest first.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: proves_scraped_value
    description: Whether OSM explains a value that a named scraper wrote after adoption.
    config: {volatility: deterministic}
    arguments:
      - {name: field, data_type: text}
      - {name: value, data_type: text}
      - {name: relationships, data_type: jsonb}
    returns: {data_type: boolean}

  - name: field_provenance
    description: For each field that the source may write, its `class` and the `evidence` for it.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: relationships, data_type: jsonb}
    returns: {data_type: jsonb}
