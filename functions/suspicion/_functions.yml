functions:
  - name: junk_gained
    description: What a text gains that does not belong in it, such as `a web address`; null if nothing.
    config: {volatility: deterministic}
    arguments:
      - {name: old_text, data_type: text, description: "What the field held, or an empty text."}
      - {name: new_text, data_type: text, description: What OSM has for it now.}
      - {name: is_leads_name, data_type: boolean, description: "Whether every sign counts, or only those for any text."}
    returns: {data_type: text}

  - name: contact_keys
    description: >
      The phones, sites or emails in a value, as they are compared; or the key of a name or an address. For any other
      value, its bare form.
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

  - name: contact_owner
    description: >
      What all of one owner's contacts have in common: `casino.example` for `a.casino.example` and for
      `b@casino.example`. A phone, and a page or mailbox on a shared host, stand for themselves.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: key, data_type: text, description: One of the `contact_keys`.}
    returns: {data_type: text}
