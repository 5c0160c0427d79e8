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
      `business_keys`, the first one gives it. Values such as `no`, `vacant` and those of `non_trades` are skipped.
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
