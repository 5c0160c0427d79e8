functions:
  - name: lower_text
    description: Lower case in any script, whatever the database's locale.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: value, data_type: text, description: "Text in any script."}
    returns: {data_type: text}

  - name: fold_text
    description: Lower case, without accents, with one form of each letter and digit, cut to 500 characters.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: value, data_type: text, description: "Text in any script."}
    returns: {data_type: text}

  - name: words_of
    description: The words of folded text.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: folded, data_type: text, description: "Text as `fold_text` gives it."}
    returns: {data_type: "text[]"}

  - name: is_readable_json
    description: Whether the text can be cast to jsonb. Never null.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: value, data_type: text, description: "Text that may be JSON."}
    returns: {data_type: boolean}

  - name: safe_jsonb
    description: The text as jsonb, or null where it cannot be.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: value, data_type: text, description: "Text that may be JSON."}
    returns: {data_type: jsonb}

  - name: osm_type_of
    description: node, way or relation, however it was typed; else null.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: value, data_type: text, description: "What a lead's `osm_type` holds."}
    returns: {data_type: text}

  - name: osm_id_of
    description: >
      The OSM id in a text that a person or a spreadsheet may have reformatted, such as `123.0` or `1,234`. Null if
      there is none, or if digits were lost, as in `1.2E+10`.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: value, data_type: text, description: "An id as text, such as a lead's `osm_id`."}
    returns: {data_type: bigint}

  - name: osm_ref_of_url
    description: node/123 for a link to that object on openstreetmap.org; else null.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: url, data_type: text, description: "A link, such as a lead's `osm_url`."}
    returns: {data_type: text}
