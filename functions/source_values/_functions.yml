functions:
  - name: source_address
    description: An object's address as a lead holds it. Blank without a street, since a number or a town is none.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}

  - name: street_line
    description: An object's house number and street, or its Japanese quarter and block. Blank where it has neither.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}

  - name: street_address
    description: An object's address as matching compares it, with its unit. Blank where it names no street.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}

  - name: website_as_parsed
    description: >
      A website reduced so that a tag equals what the old scraper's URL parser made of it: without scheme, `www` or
      fragment, and in one encoding. Null if that parser would have refused it.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: website, data_type: text, description: "A web address, as someone wrote it."}
    returns: {data_type: text}

  - name: scraped_as_closed
    description: Whether the old scraper wrote CLOSED for these tags.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: boolean}

  - name: without_formatting
    description: >
      A field's value without the formatting in which scrapers differ, such as a phone's spaces or an email's case.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "The value that the lead holds in that column."}
    returns: {data_type: text}

  - name: address_parts
    description: The words of an address, in lower case.
    config: {volatility: deterministic}
    arguments:
      - {name: address, data_type: text, description: "An address on one line."}
    returns: {data_type: "text[]"}

  - name: address_tag_values
    description: All that the tags say of an address, in no order.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}

  - name: proves_field
    description: Whether a scraper could have made this value from these tags. Never null.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "The value that the lead holds in that column."}
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: boolean}

  - name: json_object_of
    description: The text as a JSON object, else null.
    config: {volatility: deterministic}
    arguments:
      - {name: json_text, data_type: text, description: "Any text."}
    returns: {data_type: jsonb}

  - name: source_values
    description: The thirteen lead fields that an object's tags give. A missing or invalid one is a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
    returns: {data_type: jsonb}

  - name: value_grade
    description: >
      What a value is worth to sales. 0 is no value, such as `MC` for an address or `toilets` for a category. 1 is a
      page on a shared host, or a phone number in no known range. 2 is all else.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: value, data_type: text, description: "A value for that column."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
    returns: {data_type: integer}

  - name: is_poorer
    description: >
      Whether OSM's value says less than the one that the lead holds, as a street does beside the same street with its
      number.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: field, data_type: text, description: "The name of a column of the lead table."}
      - {name: offered, data_type: text, description: "The value that the tags give."}
      - {name: held, data_type: text, description: "The value that the lead holds."}
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
      - {name: known_tags, data_type: jsonb, description: "The tags in the baseline, or null."}
    returns: {data_type: boolean}

  - name: offered_changes
    description: >
      The fields for which OSM has a new value that is not poorer than the lead's, each with that value. A value from
      the surroundings only fills a blank. Whether osmleads may write a field is decided elsewhere.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: record, data_type: jsonb, description: "The lead's row, keyed by column name."}
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
      - {name: tagged_values, data_type: jsonb, description: "What `source_values` makes of the tags."}
      - {name: placed_values, data_type: jsonb, description: "What the surroundings add, or null."}
      - {name: known_tags, data_type: jsonb, description: "The tags in the baseline, or null."}
      - {name: earlier_values, data_type: jsonb, description: "An array with the values of each of the lead's earlier baselines."}
    returns: {data_type: jsonb}

  - name: legible_tags
    description: >
      The tags without invisible marks in the name and address, and without address tags that say nothing, such as `???`
      for a street or a number for a city.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: jsonb}
