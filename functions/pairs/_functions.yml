functions:
  - name: name_objection
    description: >
      Why two similar names may be two businesses: `other_numeral` for Villa and Villa II, and `other_department` for
      Bank and Bank ATM. Null if neither name has such an extra word.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_key, data_type: text, description: "A name as `name_key` gives it."}
      - {name: second_key, data_type: text, description: "The name key to compare it with."}
    returns: {data_type: text}

  - name: address_objection
    description: >
      `other_street`, `other_house_number` or `other_unit` if the two addresses contradict each other. Null if they can
      be one address written in two ways, as with the house numbers 12 and 12a.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_key, data_type: text, description: "An address as `address_key` gives it."}
      - {name: second_key, data_type: text, description: "The address key to compare it with."}
    returns: {data_type: text}

  - name: page_words
    description: The words and numbers in a link's path that may name a branch. Empty for a front page or a general one.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: website, data_type: text, description: "A link as it was written. Of several, the first counts."}
    returns: {data_type: "text[]"}

  - name: are_other_pages
    description: Whether each link has a word of `page_words` that the other lacks, as two branches' pages do.
    config: {volatility: deterministic, meta: {language: plpgsql, strict: true}}
    arguments:
      - {name: first_website, data_type: text, description: "A link as it was written."}
      - {name: second_website, data_type: text, description: "Another link to the same site."}
    returns: {data_type: boolean}

  - name: compare_words
    description: >
      Three numbers from 0 to 1 on the telling words of two names: how rare the rarest shared word is, which part of all
      the rarity is shared, and how rare a word each name has to itself. Blue Door and Blue Moon share a common word and
      differ in two rare ones.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: lead_name, data_type: text, description: "The lead's name key."}
      - {name: lead_core, data_type: text, description: "Its telling words."}
      - {name: object_name, data_type: text, description: "The object's name key."}
      - {name: object_core, data_type: text, description: "Its telling words."}
      - {name: are_same, data_type: boolean, description: "The names are equal or respelled, so every word is shared."}
      - {name: places, data_type: text, description: "The streets and cities of both."}
      - {name: area, data_type: text, description: "The object's area, about a large town."}
      - {name: rarities, data_type: jsonb, description: "The rarity of each word that is not unique, alone and followed by an area."}
    returns: {data_type: "float8[]"}
