functions:
  - name: locality
    description: >
      The `city`, `area` and `state_region` of a position, each with its `value` and `origin`. A boundary of the right
      level comes first, then the nearest place.
    config: {volatility: deterministic}
    arguments:
      - {name: surroundings, data_type: jsonb, description: "What the extract holds around the object, or null."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
    returns: {data_type: jsonb}

  - name: placed_values
    description: >
      What an object's surroundings add to its tags, each field with its `value` and `origin`. Its building and street
      come before its locality. Null if they add nothing.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: fields, data_type: jsonb, description: "What `source_values` makes of the tags."}
      - {name: surroundings, data_type: jsonb, description: "What the extract holds around the object, or null."}
      - {name: locality, data_type: jsonb, description: "What the function `locality` makes of them."}
    returns: {data_type: jsonb}
