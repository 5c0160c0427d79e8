functions:
  - name: geohash
    description: The geohash of a position, or null.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: lat, data_type: float8}
      - {name: lon, data_type: float8}
    returns: {data_type: text}

  - name: same_business
    description: >
      Why two sets of normalised keys are likely one business, or null. `one_has_ended` says that one of them
      is gone from OSM, so that the other may be its successor.
    config: {volatility: deterministic}
    arguments:
      - {name: a, data_type: jsonb}
      - {name: b, data_type: jsonb}
      - {name: is_chain, data_type: boolean}
      - {name: one_has_ended, data_type: boolean}
    returns: {data_type: text}
