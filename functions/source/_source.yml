functions:
  - name: business_name
    description: The name, else the brand, else null.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: text}

  - name: business_category
    description: The value of the first business key that names a business; `no` and `vacant` name none.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: text}

  - name: business_categories
    description: The values of all business keys in their order, with lists split at semicolons.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: "text[]"}

  - name: is_closed
    description: Whether the tags say that the business has closed for good. Never null.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
    returns: {data_type: boolean}

  - name: meets_requirements
    description: Whether, for each of a rule's conditions, one of its keys has one of its values.
    config: {volatility: deterministic}
    arguments:
      - {name: tags, data_type: jsonb}
      - {name: requirements, data_type: jsonb}
    returns: {data_type: boolean}

  - name: count_absences
    description: How many of the snapshots that lacked an object count as monthly ones.
    config: {volatility: deterministic}
    arguments:
      - {name: absent_at, data_type: "timestamptz[]"}
    returns: {data_type: integer}
