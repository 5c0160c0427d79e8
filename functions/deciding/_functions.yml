functions:
  - name: answer_obstacle
    description: >
      Why an answer to a candidate is not recorded, or null if it may be: `reopened`, `stands_already` (the same
      answer again, which is no error), `answered_otherwise`, `only_reports`, `settled` or `lapsed`.
    config: {volatility: deterministic}
    arguments:
      - name: answer
        data_type: text
        description: What the person says, `accepted` or `rejected`.
      - name: review_outcome
        data_type: text
        description: The answer that the candidate has, `accepted` or `rejected`; null if it has none.
      - name: is_reopened
        data_type: boolean
        description: Whether its answer was taken back.
      - name: is_listed
        data_type: boolean
        description: Whether some region's last plan proposes it.
      - name: object
        data_type: text
        description: The candidate's object, such as `node/123`; null for a lead that matches nothing.
      - name: linked_object
        data_type: text
        description: The object of whose lead the candidate's lead is a duplicate; null if it is none.
      - name: newly_mapped_object
        data_type: text
        description: The object that the candidate's lead was mapped to after the candidate was raised, if any.
    returns: {data_type: text}

  - name: acceptance_obstacle
    description: >
      Why the mapping that a candidate proposes cannot be made, or null if it can or if there is none: `contested`,
      `side_gone`, `grounds_gone`, `object_taken` or `lead_mapped_since`.
    config: {volatility: deterministic}
    arguments:
      - name: proposed_outcome
        data_type: text
        description: The outcome of the mapping that the candidate proposes; null if it proposes none.
      - name: is_contested
        data_type: boolean
        description: Whether another candidate that is accepted with it would map the same lead or object.
      - name: has_lead
        data_type: boolean
        description: Whether the snapshot holds the candidate's lead, outside the trash.
      - name: has_object
        data_type: boolean
        description: Whether a plan has recorded the candidate's object.
      - name: object_lead
        data_type: bigint
        description: The lead that the object is mapped to now; null if the object is free.
      - name: mapped_object
        data_type: text
        description: The object that the candidate's lead is mapped to now; null if it has no mapping.
      - name: holds_lead
        data_type: boolean
        description: Whether the candidate holds back actions on its lead until it is answered.
      - name: from_object
        data_type: text
        description: The object that a remap would take the lead from; null for other candidates.
      - name: has_grounds
        data_type: boolean
        description: Whether the earlier answer from which the candidate followed, if any, still stands.
    returns: {data_type: text}

  - name: acceptance_effect
    description: >
      What accepting a candidate changes in the ledger beside its answer: `map` the lead, `link` it as a duplicate,
      `end_mapping` of a lead that someone removed, `supersede_tombstone`, or null for nothing.
    config: {volatility: deterministic}
    arguments:
      - name: kind
        data_type: text
        description: The candidate's kind, such as `match` or `reused_id`.
      - name: proposed_outcome
        data_type: text
        description: The outcome of the mapping that the candidate proposes; null if it proposes none.
      - name: object
        data_type: text
        description: The candidate's object, such as `node/123`; null for a lead that matches nothing.
      - name: mapped_object
        data_type: text
        description: The object that the candidate's lead is mapped to now; null if it has no mapping.
      - name: has_lead
        data_type: boolean
        description: Whether the snapshot holds the candidate's lead, outside the trash.
      - name: object_lead
        data_type: bigint
        description: The lead that has the object, or gets it by the same answer; null if the object is free.
    returns: {data_type: text}

  - name: is_duplicate_of_winner
    description: Whether a row that lost a collision is linked to the winner without an answer of its own.
    config: {volatility: deterministic}
    arguments:
      - name: rival
        data_type: jsonb
        description: The evidence of the candidate that lost.
      - name: winner
        data_type: jsonb
        description: The evidence of the candidate that was accepted.
      - name: match_rank
        data_type: integer
        description: The rank of the candidate that lost.
    returns: {data_type: boolean}

  - name: replacement_obstacle
    description: >
      Why a candidate's object cannot be declared to have a new tenant, or null if it can: `other_kind` or
      `out_of_date`.
    config: {volatility: deterministic}
    arguments:
      - name: kind
        data_type: text
        description: The candidate's kind, such as `match` or `reused_id`.
      - name: object
        data_type: text
        description: The candidate's object, such as `node/123`; null for a lead that matches nothing.
      - name: mapped_object
        data_type: text
        description: The object that the candidate's lead is mapped to now; null if it has no mapping.
    returns: {data_type: text}

  - name: reattachment_obstacle
    description: >
      Why a lead cannot go back to its last object, or null if it can: `not_parted` or `object_taken`.
    config: {volatility: deterministic}
    arguments:
      - name: ended_reason
        data_type: text
        description: Why the lead's last mapping ended; null if it is active.
      - name: object_lead
        data_type: bigint
        description: The lead that the object is mapped to now; null if the object is free.
    returns: {data_type: text}

  - name: explained_safety
    description: >
      The verdict of `lead_safety` as `osmleads explain` shows it, which is never safe on the snapshot alone.
    config: {volatility: stable}
    arguments:
      - name: record
        data_type: jsonb
        description: The lead's row.
      - name: relationships
        data_type: jsonb
        description: The evidence around the lead, from `recorded_relationships`.
      - name: is_live
        data_type: boolean
        description: Whether both were just read from the lead table, and not from the snapshot.
    returns: {data_type: jsonb}

  - name: spent_spans
    description: >
      The rows of `raw.osm_object` that `osmleads prune` removes. A row is spent when no model would decide otherwise
      without it.
    config: {volatility: stable}
    arguments:
      - name: region
        data_type: text
        description: The region whose rows are looked at.
      - name: keep_months
        data_type: integer
        description: Rows that were seen within so many months of the region's newest data stay.
    returns: {data_type: "table (osm_type text, osm_id bigint, first_seen_at timestamptz)"}

  - name: candidate_pattern
    description: >
      The group in which a candidate is reviewed and sampled, such as `match from 0.95, suggested`. A match is grouped
      by the band of its score, and any other kind by its rank. Each plan stores it with the open candidates.
    config: {volatility: deterministic}
    arguments:
      - {name: kind, data_type: text, description: "The candidate's kind, such as `match` or `reused_id`."}
      - {name: proposed_outcome, data_type: text, description: The outcome of the mapping it proposes; null if none.}
      - {name: score, data_type: numeric, description: "Its confidence, from 0 to 1."}
      - {name: match_rank, data_type: integer, description: The rank of the rule that found the pair.}
      - {name: is_suggested, data_type: boolean, description: Whether accepting it is suggested.}
    returns: {data_type: text}

  - name: action_pattern
    description: >
      The group in which an action is reviewed and sampled, and by which a standing approval names it:
      `phone changed` for a refresh, and the category with the profile, as in `cafe (luxeillum)`, for the others.
      A suspicious change has its suspicion instead.
    config: {volatility: deterministic}
    arguments:
      - &kind {name: kind, data_type: text, description: "`create`, `refresh`, `delete` or `restore`."}
      - &before {name: values_before, data_type: jsonb, description: "What the action replaces, by column name."}
      - &after {name: values_after, data_type: jsonb, description: "What it writes, by column name."}
      - {name: reasons, data_type: "text[]", description: Why it is planned.}
      - &evidence {name: evidence, data_type: jsonb, description: Its `evidence_json`.}
    returns: {data_type: text}

  - name: refresh_pattern
    description: >
      What a refresh does, such as `name changed; blanks filled` or `website reformatted`. Tags and the columns that
      ride along are left out.
    config: {volatility: deterministic}
    arguments:
      - *before
      - *after
      - {name: origins, data_type: jsonb, description: "Keyed by the fields that the surroundings fill, or null."}
    returns: {data_type: text}

  - name: bare_value
    description: A value without what two spellings of it differ in, so that `+377 93-25` equals `+3779325`.
    config: {volatility: deterministic}
    arguments:
      - {name: field, data_type: text, description: The name of the lead's column.}
      - {name: value, data_type: text, description: What the column holds or is to hold.}
    returns: {data_type: text}

  - name: action_subject
    description: >
      What a person says no to by rejecting an action. The rejection also holds each later action of the same object
      or lead with an equal subject: a rejected create of Blue Door stays out when only its opening hours change, and is
      proposed again under a new name.
    config: {volatility: deterministic}
    arguments: [*kind, *before, *evidence]
    returns: {data_type: jsonb}
