functions:
  - name: name_key
    description: The words of a name without accents, punctuation, leading article, "and" or legal form.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: name, data_type: text, description: "A business's name, as it was written."}
    returns: {data_type: text}

  - name: without_legal_form
    description: The words of a name without the legal forms before and after them. One word always stays.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: words, data_type: "text[]", description: "A name as `words_of` gives it."}
      - {name: ends_in_initials, data_type: boolean, description: "The name's end was written as in S.p.A. or A/S."}
    returns: {data_type: "text[]"}

  - name: name_core
    description: >
      The words of a name key that tell this business from others of its trade, so without words such as `at` or
      `bakery`. Null if no word is left.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: key, data_type: text, description: "A name as `name_key` gives it."}
    returns: {data_type: text}

  - name: latin_key
    description: >
      A name key in Latin letters. Different names can come out alike, so it only suggests a pair. Null if no letter
      has a Latin spelling.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: key, data_type: text, description: "A name as `name_key` gives it."}
    returns: {data_type: text}

  - name: tagged_name_keys
    description: The keys of an object's present names or of its former ones, up to 20, the best known first.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: are_former, data_type: boolean, description: "Read `old_name` and its kin instead of the present names."}
    returns: {data_type: "text[]"}

  - name: loose_name_keys
    description: >
      Other ways to write names that are not in Latin letters: a transliteration, and each half of a name that mixes two
      scripts. Such a spelling can make a pair a candidate, but never adopts a lead.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: keys, data_type: "text[]", description: "Names as `name_key` gives them."}
    returns: {data_type: "text[]"}

  - name: trigram_signature
    description: The trigrams of a key, hashed to 512 bits.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: key, data_type: text, description: "A name as `name_key` or `name_core` gives it."}
    returns: {data_type: bit(512)}

  - name: signature_similarity
    description: >
      The same as `name_similarity`, but from signatures that were worked out beforehand, for both names and both cores.
    config: {volatility: deterministic}
    arguments:
      - {name: first_name, data_type: bit, description: "The `trigram_signature` of one name key."}
      - {name: first_core, data_type: bit, description: "The signature of that name's core."}
      - {name: second_name, data_type: bit, description: "The signature of the other name key."}
      - {name: second_core, data_type: bit, description: "The signature of the other name's core."}
    returns: {data_type: float8}

  - name: name_tokens
    description: >
      The pieces of a name under which similar names are looked up: the whole name, each distinctive word, and its first
      and last letters. A misspelt name usually keeps at least one of them.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: key, data_type: text, description: "A name as `name_key` gives it."}
      - {name: core, data_type: text, description: "Its `name_core`; null if it has none."}
    returns: {data_type: "text[]"}

  - name: name_similarity
    description: How alike two name keys are, from 0 to 1. Never null; 0 for a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: first_key, data_type: text, description: "A name as `name_key` gives it."}
      - {name: second_key, data_type: text, description: "The name key to compare it with."}
    returns: {data_type: float8}

  - name: is_respelling
    description: Whether two words are one word, spelled in two ways.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_word, data_type: text, description: "A word of a name key."}
      - {name: second_word, data_type: text, description: "The word to compare it with."}
    returns: {data_type: boolean}

  - name: name_extends
    description: Whether the second name key is the first with words added or respelled.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: shorter_key, data_type: text, description: "A name as `name_key` gives it."}
      - {name: longer_key, data_type: text, description: "The name key that may extend it."}
    returns: {data_type: boolean}

  - name: names_compatible
    description: Whether two name keys can name one business. Never null; false for a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: first_key, data_type: text, description: "A name as `name_key` gives it."}
      - {name: second_key, data_type: text, description: "The name key to compare it with."}
    returns: {data_type: boolean}

  - name: category_group
    description: The broad trade of an OSM tag value or a directory category; null if unknown.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: category, data_type: text, description: "An OSM tag value such as `cafe`, or a directory's category."}
    returns: {data_type: text}

  - name: categories_conflict
    description: >
      Whether two trades are too different to be one business. An unknown trade conflicts with none, and nor do two that
      the seed `category_neighbours` pairs. Never null.
    config: {volatility: deterministic}
    arguments:
      - {name: first_group, data_type: text, description: "A trade as `category_group` gives it; null if unknown."}
      - {name: second_group, data_type: text, description: "The trade to compare it with."}
    returns: {data_type: boolean}
