functions:
  - name: country_code
    description: ISO 3166-1 alpha-2, from a code or a name; else null.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: country, data_type: text}
    returns: {data_type: text}

  - name: place_key
    description: A city without case, accents, punctuation or spaces.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: place, data_type: text}
    returns: {data_type: text}

  - name: postcode_key
    description: A postcode in capitals, without spaces or punctuation.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: postcode, data_type: text}
    returns: {data_type: text}

  - name: address_tokens
    description: The words and commas of an address, without its postcode.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: address, data_type: text}
      - {name: postcode, data_type: text}
    returns: {data_type: "text[]"}

  - name: house_numbers
    description: Hyphenated house numbers, with an unbroken list written as its range.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: numbers, data_type: text}
    returns: {data_type: text}

  - name: house_numbers_overlap
    description: Whether two house numbers or ranges have a number in common.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_numbers, data_type: text}
      - {name: second_numbers, data_type: text}
    returns: {data_type: boolean}

  - name: address_key
    description: street|numbers|units, without district, city, postcode and country; null without a street.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: address, data_type: text}
      - {name: city, data_type: text}
      - {name: postcode, data_type: text}
    returns: {data_type: text}

  - name: position_of
    description: Latitude and longitude from a maps link or a scraped record; else null.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: maps_link, data_type: text}
      - {name: raw_json, data_type: text}
    returns: {data_type: "float8[]"}

  - name: distance_m
    description: Metres between two positions; null if one is unknown.
    config: {volatility: deterministic}
    arguments:
      - {name: first_lat, data_type: float8}
      - {name: first_lon, data_type: float8}
      - {name: second_lat, data_type: float8}
      - {name: second_lon, data_type: float8}
    returns: {data_type: float8}
