functions:
  - name: name_key
    description: The words of a name without accents, punctuation, leading article, "and" or legal form.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: name, data_type: text}
    returns: {data_type: text}

  - name: name_core
    description: A name key without particles and trade words; null if nothing is left.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: key, data_type: text}
    returns: {data_type: text}

  - name: trigram_signature
    description: The trigrams of a key, hashed to 512 bits.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: key, data_type: text}
    returns: {data_type: bit(512)}

  - name: signature_similarity
    description: name_similarity, from the signatures of two names and of their cores.
    config: {volatility: deterministic}
    arguments:
      - {name: first_name, data_type: bit}
      - {name: first_core, data_type: bit}
      - {name: second_name, data_type: bit}
      - {name: second_core, data_type: bit}
    returns: {data_type: float8}

  - name: name_tokens
    description: What a name may share with a similar one, by which to find it.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: key, data_type: text}
      - {name: core, data_type: text}
    returns: {data_type: "text[]"}

  - name: name_similarity
    description: How alike two name keys are, from 0 to 1. Never null; 0 for a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: first_key, data_type: text}
      - {name: second_key, data_type: text}
    returns: {data_type: float8}

  - name: is_respelling
    description: Whether two words are one word, spelled in two ways.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_word, data_type: text}
      - {name: second_word, data_type: text}
    returns: {data_type: boolean}

  - name: name_extends
    description: Whether the second name key is the first with words added or respelled.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: shorter_key, data_type: text}
      - {name: longer_key, data_type: text}
    returns: {data_type: boolean}

  - name: names_compatible
    description: Whether two name keys can name one business. Never null; false for a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: first_key, data_type: text}
      - {name: second_key, data_type: text}
    returns: {data_type: boolean}

  - name: category_group
    description: The broad trade of an OSM tag value or a directory category; null if unknown.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: category, data_type: text}
    returns: {data_type: text}

  - name: categories_conflict
    description: Whether two known groups rule out one business. Never null.
    config: {volatility: deterministic}
    arguments:
      - {name: first_group, data_type: text}
      - {name: second_group, data_type: text}
    returns: {data_type: boolean}
