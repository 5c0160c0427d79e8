functions:
  - name: international_number
    description: A number in its country's international layout, such as `+44 20 7946 0118`.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: number, data_type: text, description: "A plus and digits."}
    returns: {data_type: text}

  - name: source_phone
    description: >
      A phone tag's valid numbers in international form, five at most and joined by `;`. Without any, a possible number
      that has its plus, else a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: phone, data_type: text, description: "One tag, as someone wrote it."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
    returns: {data_type: text}

  - name: best_phone
    description: >
      The first of an object's phone tags that has a valid number, else the first with a possible one, else a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
      - {name: country, data_type: text, description: "The ISO code of the object's country, or null."}
    returns: {data_type: text}

  - name: source_email
    description: The first email address in a text, without `mailto:` and remarks, or a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: email, data_type: text, description: "The email tags, as someone wrote them."}
    returns: {data_type: text}

  - name: source_website
    description: >
      The first web address in a text that has a domain of its own, else the first page on a shared host, else a blank.
      It has one scheme, and no remarks.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: websites, data_type: text, description: "The website tags, as someone wrote them."}
    returns: {data_type: text}

  - name: best_website
    description: The best site in an object's tags, or a blank.
    config: {volatility: deterministic, meta: {language: plpgsql}}
    arguments:
      - {name: tags, data_type: jsonb, description: "The object's OpenStreetMap tags."}
    returns: {data_type: text}
