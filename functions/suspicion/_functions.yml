functions:
  - name: is_premium_rate
    description: Whether a call to this number earns its owner money, by the seed `premium_numbers`.
    config: {volatility: deterministic}
    arguments:
      - {name: phone_key, data_type: text, description: "One number with its calling code, such as `+33899123456`."}
    returns: {data_type: boolean}

  - name: junk_gained
    description: What a name gains that names do not have, such as `a web address`; null if nothing.
    config: {volatility: deterministic}
    arguments:
      - {name: old_name, data_type: text, description: "The lead's name, or an empty text."}
      - {name: new_name, data_type: text, description: The name that OSM has now.}
    returns: {data_type: text}

  - name: contact_keys
    description: The phones, sites or emails in a value, as they are compared. For any other value, its bare form.
    config: {volatility: deterministic}
    arguments:
      - &field {name: field, data_type: text, description: The name of the lead's column.}
      - &value {name: value, data_type: text, description: What the column holds or is to hold.}
      - &record {name: record, data_type: jsonb, description: "The lead, whose country a national number needs."}
    returns: {data_type: "text[]"}

  - name: new_contact_keys
    description: The `contact_keys` that a value has, and that the value which it replaces lacks.
    config: {volatility: deterministic}
    arguments: [*field, *value, {name: held, data_type: text, description: The value that it replaces.}, *record]
    returns: {data_type: "text[]"}
