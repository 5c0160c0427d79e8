functions:
  - name: business_name
    description: The name, else the brand, else null.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
    returns: {data_type: text}

  - name: business_category
    description: >
      The object's trade, such as `cafe` for `amenity=cafe`. If the object has several keys from the seed
      `business_keys`, the first one gives it. Values such as `no` and `vacant` are skipped.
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
