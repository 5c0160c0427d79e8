functions:
  - name: business_name
    description: The name, else the brand, else null.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: text}

  - name: business_category
    description: The value of the first business key that names a business; `no` and `vacant` name none.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: text}

  - name: business_categories
    description: The values of all business keys in their order, with lists split at semicolons.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: "text[]"}

  - name: is_closed
    description: Whether the tags say that the business has closed for good. Never null.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: boolean}

  - name: has_ended
    description: Whether the business's `end_date` has passed. Never null.
    config: {volatility: stable}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
      - {name: data_time, data_type: timestamptz, description: The time of the extract that holds them.}
    returns: {data_type: boolean}

  - name: why_not_trading
    description: >
      `under_construction`, `not_yet_open` or `inactive` for a business that does not trade today and has not closed
      for good; else null.
    config: {volatility: stable, meta: {is_one_expression: true}}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
      - {name: data_time, data_type: timestamptz, description: The time of the extract that holds them.}
    returns: {data_type: text}

  - name: meets_requirements
    description: Whether, for each of a rule's conditions, one of its keys has one of its values.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
      - {name: requirements, data_type: jsonb, description: The conditions as `int_profile_rules_parsed` has them.}
    returns: {data_type: boolean}

  - name: count_absences
    description: How many of the snapshots that lacked an object count as monthly ones.
    config: {volatility: deterministic}
    arguments:
      - {name: absent_at, data_type: "timestamptz[]", description: The dates of those snapshots in any order.}
    returns: {data_type: integer}
