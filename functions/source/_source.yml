functions:
  - name: business_name
    description: The name without a note such as "(closed)", else the brand, else null.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: text}

  - name: business_trade
    description: >
      The object's trade, such as `cafe` for `amenity=cafe`. If the object has several keys from the seed
      `business_keys`, the first one gives it, but lodging comes before all. Values such as `no`, `vacant` and those of
      `non_trades` are skipped.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: text}

  - name: business_category
    description: The object's trade, or else what it is without one, such as `garden`.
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

  - name: meets_requirements
    description: >
      Whether the tags meet every condition in a profile rule's `requires`. A condition is met if one of its keys has
      one of its values.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
      - {name: requirements, data_type: jsonb, description: The conditions as `profile_conditions` has them.}
    returns: {data_type: boolean}

  - name: count_absences
    description: >
      How many of the snapshots that lacked an object count toward its being stale. The first one counts, and after that
      each one that is at least 25 days later than the last that counted.
    config: {volatility: deterministic}
    arguments:
      - {name: absent_at, data_type: "timestamptz[]", description: The dates of those snapshots in any order.}
    returns: {data_type: integer}

  - name: name_fault
    description: >
      What keeps a text from being a business's name, or null. It has `no_letters`, is a `trade_word` such as "my
      hotel", is `only_a_unit` such as "Villa 12" or a `numbered_unit` such as "Ocean Villa 12", or says `staff_only`.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: name, data_type: text, description: "A name, as someone wrote it."}
    returns: {data_type: text}

  - name: why_no_business
    description: Why a named object with a trade is no business to sell to, in words. Null for one that is.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
      - {name: fields, data_type: jsonb, description: "What `source_values` makes of the tags."}
      - {name: surroundings, data_type: jsonb, description: "What the extract holds around the object, or null."}
    returns: {data_type: text}

  - name: written_name
    description: >
      The tag `name`, else the first that the object has of the seed `name_tags`, else null. A proper `name:en` also
      comes before a `name` such as "Hotel".
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}

  - name: compared_category
    description: >
      The category by which an object is matched. A hotel that is also a restaurant or a bar has one that conflicts with
      a row of neither kind.
    config: {volatility: deterministic, meta: {is_one_expression: true}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}
