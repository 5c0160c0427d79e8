functions:
  - name: local_address
    description: >
      The address with a country's own shorthand for two numbers spelled out. In Australia, `3/45 High St` becomes `Unit
      3, 45 High St`.
    config: {volatility: deterministic}
    arguments:
      - {name: address, data_type: text, description: "An address as it was written."}
      - {name: country, data_type: text, description: "Its country, as a code such as AU; null if unknown."}
    returns: {data_type: text}

  - name: block_address_key
    description: "`address_key` for an address in Chinese or Japanese; null unless a number follows such letters."
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: address, data_type: text, description: "An address as it was written."}
    returns: {data_type: text}

  - name: country_code
    description: ISO 3166-1 alpha-2, from a code or a name; else null.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: country, data_type: text, description: "A country's code or name, as it was written."}
    returns: {data_type: text}

  - name: place_key
    description: A city without case, accents, punctuation or spaces.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: place, data_type: text, description: "A city's name, as it was written."}
    returns: {data_type: text}

  - name: postcode_key
    description: A postcode in capitals, without spaces or punctuation.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: postcode, data_type: text, description: "A postcode, as it was written."}
    returns: {data_type: text}

  - name: address_tokens
    description: The words and commas of an address, without its postcode.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: address, data_type: text, description: "An address, as it was written."}
      - {name: postcode, data_type: text, description: "The postcode of the same lead or object; null if unknown."}
    returns: {data_type: "text[]"}

  - name: house_numbers
    description: >
      House numbers joined by hyphens, with an unbroken list shortened to its range. 4-6-8 becomes 4-8, and 4-6-20
      stays.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: numbers, data_type: text, description: "House numbers joined by hyphens, such as 4-6-8."}
    returns: {data_type: text}

  - name: house_numbers_overlap
    description: Whether two house numbers or ranges have a number in common.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_numbers, data_type: text, description: "The numbers of an address key, such as 12a or 94-100."}
      - {name: second_numbers, data_type: text, description: "The numbers to compare them with."}
    returns: {data_type: boolean}

  - name: address_key
    description: >
      An address as the key `street|numbers|units`, without its district, city, postcode and country. Null if it has no
      street.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: address, data_type: text, description: "An address, as it was written."}
      - {name: city, data_type: text, description: "The city to leave out of it; null if unknown."}
      - {name: postcode, data_type: text, description: "The postcode to leave out of it; null if unknown."}
    returns: {data_type: text}

  - name: position_of
    description: Latitude and longitude from a maps link or a scraped record; else null.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: maps_link, data_type: text, description: "A link to a place on a map."}
      - {name: raw_json, data_type: text, description: "The record that a scraper stored, as JSON text; it may be broken."}
    returns: {data_type: "float8[]"}

  - name: distance_m
    description: Metres between two positions; null if one is unknown.
    config: {volatility: deterministic}
    arguments:
      - {name: first_lat, data_type: float8, description: "Latitude of one position, in degrees."}
      - {name: first_lon, data_type: float8, description: "Its longitude, in degrees."}
      - {name: second_lat, data_type: float8, description: "Latitude of the other position, in degrees."}
      - {name: second_lon, data_type: float8, description: "Its longitude, in degrees."}
    returns: {data_type: float8}
