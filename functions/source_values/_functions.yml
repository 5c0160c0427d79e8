functions:
  - name: source_address
    description: An object's address on one line, or a blank.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: text}

  - name: source_website
    description: A website tag as a web address, or a blank.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: website, data_type: text}
    returns: {data_type: text}

  - name: source_values
    description: The thirteen lead fields that an object's tags give. A missing one is a blank.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: without_formatting
    description: A field's value without what scrapers write in different ways.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text}
      - {name: value, data_type: text}
    returns: {data_type: text}

  - name: address_parts
    description: The words of an address, in lower case.
    config: {volatility: deterministic}
    arguments:
      - {name: address, data_type: text}
    returns: {data_type: "text[]"}

  - name: address_tag_values
    description: All that the tags say of an address, in no order.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: text}

  - name: proves_field
    description: Whether a scraper could have made this value from these tags. Never null.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text}
      - {name: value, data_type: text}
      - {name: tags, data_type: jsonb}
    returns: {data_type: boolean}

  - name: is_poorer
    description: Whether the offered value says less than the one held, so that a refresh leaves it out.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text}
      - {name: offered, data_type: text}
      - {name: held, data_type: text}
      - {name: tags, data_type: jsonb}
    returns: {data_type: boolean}

  - name: offered_changes
    description: >
      The fields in which the tags have something new and no poorer, whoever owns them. `known_tags` are the
      baseline's.
    config: {volatility: deterministic}
    arguments:
      - {name: record, data_type: jsonb}
      - {name: tags, data_type: jsonb}
      - {name: known_tags, data_type: jsonb}
    returns: {data_type: jsonb}

  - name: json_object_of
    description: The text as a JSON object, else null.
    config: {volatility: deterministic}
    arguments:
      - {name: json_text, data_type: text}
    returns: {data_type: jsonb}
