seeds:
  - name: countries
    description: >
      One row a country, with its names and numbering plan. scripts/generate_countries.py writes it from
      pycountry (Debian's iso-codes) and phonenumbers (Google's libphonenumber). A prefix that starts with a
      caret is a pattern.
    config:
      column_types:
        iso2: text
        iso3: text
        calling_code: text
        is_main_for_code: boolean
        exit_prefix: text
        trunk_prefix: text
        trunk_rewrite: text
        number_lengths: text
        number_pattern: text
        english_name: text
        names: text

  - name: name_words
    description: >
      One row a word, in lower case without accents. A name key loses a `filler` anywhere, an `article` at
      its start, a `conjunction` within and a `legal_form` at either end, and takes a word's `spelling`.
      A `particle`, a `trade` word and, as first word, an `opening_particle` stay in the key, but do not
      tell one business from another.
    config:
      column_types: {word: text, kind: text, spelling: text}
    columns:
      - name: word
        data_tests: [unique]

  - name: address_words
    description: >
      One row a word, in lower case without accents, with the spelling that an address key uses. A `type`
      marks a street, and a `closing_type` also ends its name. A `unit` is followed by its number, a `level`
      needs none. A `marker` before a house number and a `particle` are dropped.
    config:
      column_types: {word: text, kind: text, spelling: text}
    columns:
      - name: word
        data_tests: [unique]

  - name: shared_hosts
    description: >
      One row a host that many businesses share; `yelp.*` stands for every country's. On `profiles` the path
      is the site, on `pages` the path and query, on `subdomains` the whole host name. `mail` is free mail.
    config:
      column_types: {host: text, kind: text}
    columns:
      - name: host
        data_tests: [unique]

  - name: category_terms
    description: One row an OSM tag value or directory category, its words joined by underscores.
    config:
      column_types: {term: text, category_group: text}
    columns:
      - name: term
        data_tests: [unique]

  - name: category_neighbours
    description: One row a pair of groups that sources confuse, and which therefore do not conflict.
    config:
      column_types: {category_group: text, neighbour: text}
