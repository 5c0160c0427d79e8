functions:
  - name: geohash
    description: A position as a geohash of seven characters, a cell of about 150 m. Null without a position.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: lat, data_type: float8, description: Latitude in degrees.}
      - {name: lon, data_type: float8, description: Longitude in degrees.}
    returns: {data_type: text}

  - name: same_business
    description: Why two businesses are likely one, as a code of the seed `wordings`. Null if they are not.
    config: {volatility: deterministic}
    arguments:
      - name: a
        data_type: jsonb
        description: One business's keys and position, as the macro `key_object` or `business_object` gives them.
      - {name: b, data_type: jsonb, description: "The other business, in the same form."}
      - {name: is_chain, data_type: boolean, description: "Either is a branch of a chain, so a site or phone proves little."}
      - name: one_has_ended
        data_type: boolean
        description: One of them is gone from OpenStreetMap, so the other may be its successor.
    returns: {data_type: text}

  - name: may_be_duplicate
    description: >
      Whether a row that matches an object can be a duplicate of that object's lead, judging by their names. If the two
      rows have unrelated names, they may be the old and the new tenant of one place.
    config: {volatility: deterministic}
    arguments:
      - name: name_key
        data_type: text
        description: The row's normalised name.
      - name: holder_name_key
        data_type: text
        description: The normalised name of the lead that has the object.
      - name: object_name_keys
        data_type: text[]
        description: The object's normalised names.
      - name: match_rank
        data_type: integer
        description: >
          The rank at which the row matches the object. At rank 3 or worse, the row is known to bear the object's name.
    returns: {data_type: boolean}

  - name: share_a_name
    description: Whether a name of one business is compatible with a name of another. False if either has none.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: first_keys, data_type: "text[]", description: "One business's name keys, the main one first."}
      - {name: second_keys, data_type: "text[]", description: "The other's, in the same form."}
    returns: {data_type: boolean}

  - name: shows_same_values
    description: >
      Whether a candidate still shows the names, phones and addresses that a person saw when answering it. If so, the
      answer stands, even if a changed word list now normalises those values differently. Never null.
    config: {volatility: deterministic}
    arguments:
      - {name: answered, data_type: jsonb, description: "The evidence of the candidate that was decided."}
      - {name: asked, data_type: jsonb, description: "Today's evidence on the same pair."}
    returns: {data_type: boolean}

  - name: tombstone_keys
    description: >
      The keys of a deleted lead, normalised again by today's rules, so that they can be compared with today's objects.
    config: {volatility: deterministic}
    arguments:
      - {name: stored, data_type: jsonb, description: "Its `normalized_business_identity`, by the rules of its day."}
      - {name: last_name, data_type: text, description: "The deleted lead's name."}
      - {name: last_phone, data_type: text, description: "The deleted lead's phone."}
      - {name: last_address, data_type: text, description: "The deleted lead's address."}
    returns: {data_type: jsonb}

  - name: business_blocks
    description: >
      The hashes under which a business looks for itself among other objects. An even one stands for a contact. An odd
      one stands for the first three letters of a word of its names in one grid cell, some 330 m high, that it reaches.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: contacts, data_type: "text[]", description: "Its sites, its phones, and the start of its name with its address."}
      - {name: names, data_type: "text[]", description: "The keys of all its names, former ones too."}
      - {name: lat, data_type: float8, description: "Its latitude, or null."}
      - {name: lon, data_type: float8, description: "Its longitude, or null."}
      - {name: reach_m, data_type: float8, description: "How far from that position it reaches, in metres."}
    returns: {data_type: "bigint[]"}
