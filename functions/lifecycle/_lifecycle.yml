functions:
  - name: lifecycle
    description: >
      Null if the business simply trades. Otherwise an object whose `state` is `ended`, `paused`, or `unclear` where
      the tags speak both ways. If any of them speaks of a closure, `evidence` gives its kind and `tag` the tag.
      `against` is a tag that speaks against it, and `pause` is `under_construction`, `not_yet_open` or `inactive`.
    config: &plpgsql {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - &tags {name: tags, data_type: jsonb, description: The object's OpenStreetMap tags.}
      - &time
        name: data_time
        data_type: timestamptz
        description: The time of the extract that holds them. If it is null, no date has passed or lies ahead.
    returns: {data_type: jsonb}

  - name: word_signs
    description: >
      The signs in the status tags, the name and the opening hours. Each key is one thing that they say, such as
      `closed` or `inactive`, and holds the first `tag` that says it, with its kind of `evidence`.
    config: *plpgsql
    arguments: [*tags]
    returns: {data_type: jsonb}

  - name: prefix_signs
    description: Likewise the signs in keys such as `disused:shop` and `construction:shop`, and in `shop=vacant`.
    config: *plpgsql
    arguments:
      - *tags
      - &trade {name: trade, data_type: text, description: The live trade as `business_trade` gives it.}
    returns: {data_type: jsonb}

  - name: date_signs
    description: Likewise the signs in the dates on which the business began, ended or was checked.
    config: *plpgsql
    arguments: [*tags, *trade, *time]
    returns: {data_type: jsonb}

  - name: former_trades
    description: The tags that name a trade which has ended here, such as `was:amenity=cafe`. Null if there are none.
    config: *plpgsql
    arguments: [*tags]
    returns: {data_type: jsonb}

  - name: name_note
    description: >
      The part of the name that tells of a closure, with its brackets or dash, such as " (geschlossen)". Null if
      there is none, as in "Closed Door Café".
    config: *plpgsql
    arguments: [*tags]
    returns: {data_type: text}

  - name: closure_said
    description: >
      What a text says of a business: `ended` for good, `closed`, `inactive` for a while, closed only `at_times`, or
      `unclear`. Null if it does not speak of a closure.
    config: &strict {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments: &written
      - {name: written, data_type: text, description: "A few words, in any language of the seed `closure_words`."}
    returns: {data_type: text}

  - name: closure_words_in
    description: For each word or phrase of a text in turn, what the seed `closure_words` says of it, or `unknown`.
    config: *strict
    arguments: *written
    returns: {data_type: "text[]"}
