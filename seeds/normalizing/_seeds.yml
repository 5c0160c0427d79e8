seeds:
  - name: countries
    description: >
      One row for each country, with its names and numbering plan. scripts/generate_countries.py writes it from
      pycountry (Debian's iso-codes) and phonenumbers (Google's libphonenumber). A prefix that starts with a caret is
      a pattern.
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
    data_tests:
      - grain:
          arguments:
            columns: [iso2]
    columns:
      - name: iso2
        description: The two-letter ISO code.
      - name: iso3
        description: The three-letter ISO code, where there is one.
      - name: calling_code
        description: The digits after the plus in an international number.
      - name: is_main_for_code
        description: Of the countries that share the calling code, this one's plan is used.
      - name: exit_prefix
        description: What is dialled there before a foreign calling code, such as 00.
      - name: trunk_prefix
        description: What is dialled there before a national number, such as 0.
      - name: trunk_rewrite
        description: What replaces the trunk prefix. Blank where it is only dropped.
      - name: number_lengths
        description: The lengths that a national number may have, separated by spaces.
      - name: number_pattern
        description: A regular expression that every national number matches.
      - name: english_name
        description: The name that a new lead gets.
      - name: names
        description: All names by which the country is recognised, separated by `|`.

  - name: name_words
    description: One row for each word that gets special treatment in a business's name.
    config:
      column_types: {word: text, kind: text, spelling: text}
    columns:
      - name: word
        description: The word, in lower case. A form may have several words.
        data_tests: [unique]
      - name: kind
        description: >
          A name key loses a `filler` anywhere, an `article` or `opening_form` at its start, a `conjunction` within,
          a `closing_form` at its end and a `legal_form` at either end.
          A `particle`, a `trade` word and, as first word, an `opening_particle` stay in the key, but
          do not tell one business from another.
      - name: spelling
        description: The spelling that a name key uses. Blank to keep the word.

  - name: legal_forms
    description: >
      One row for each legal form that may end a business's name. scripts/generate_legal_forms.py writes it from
      cleanco (Paul Solin and others, MIT licence). Add your own to `name_words`.
    config:
      column_types: {form: text, needs_dots: boolean}
    columns:
      - name: form
        description: Its words, in lower case without accents or dots.
        data_tests: [unique]
      - name: needs_dots
        description: It may also be a word, and counts only when written as in S.p.A. or A/S.

  - name: letters
    description: >
      One row for each hundred letters that are spelled with others. scripts/generate_letters.py writes it from the
      Unicode Character Database (Unicode licence), OpenCC (Carbo Kuo and others, Apache-2.0) and anyascii (Hunter WB,
      ISC licence).
    config:
      column_types: {kind: text, letters: text, spellings: text}
    columns:
      - name: kind
        description: >
          A `variant` is the same letter in another form, such as a traditional Chinese one, and no key keeps it.
          `latin` is a transliteration, which only `latin_key` uses.
      - name: letters
        description: The letters, with nothing between them.
        data_tests: [unique]
      - name: spellings
        description: The spelling of each letter in turn, separated by spaces.

  - name: address_words
    description: One row for each word that gets special treatment in an address.
    config:
      column_types: {word: text, kind: text, spelling: text}
    columns:
      - name: word
        description: The word, in lower case without accents.
        data_tests: [unique]
      - name: kind
        description: >
          A `type` marks a street, and a `closing_type` also ends its name. A `unit` is followed by its number, a
          `level` needs none. A `marker` before a house number and a `particle` are dropped.
      - name: spelling
        description: The spelling that an address key uses. Blank to keep the word.

  - name: shared_hosts
    description: One row for each host that many businesses share, so that its domain alone identifies none of them.
    config:
      column_types: {host: text, kind: text}
    columns:
      - name: host
        description: The host's domain. `yelp.*` stands for every country's.
        data_tests: [unique]
      - name: kind
        description: >
          What identifies a business there. On `profiles` it is the path, on `listings` the path in any language and
          country, on `pages` the path and query, on `subdomains` the whole host name. `mail` is free mail.

  - name: public_suffixes
    description: >
      One row for each hundred domains under which anyone can have a name, such as co.uk.
      scripts/generate_public_suffixes.py writes it from the Public Suffix List (publicsuffix.org). The file is under
      the Mozilla Public License 2.0.
    config:
      column_types: {suffixes: text}
    columns:
      - name: suffixes
        description: The domains, separated by spaces. `*.ck` stands for every one under ck.
        data_tests: [unique]

  - name: host_prefixes
    description: One row for each first label of a host that names a part or a language of a site, and no business.
    config:
      column_types: {prefix: text}
    columns:
      - name: prefix
        description: The label, such as `www` or `stores`.
        data_tests: [unique]

  - name: phone_rewrites
    description: One row for each country where one line is still written in two ways.
    config:
      column_types: {calling_code: text, pattern: text, replacement: text, description: text}
    columns:
      - name: calling_code
        description: The digits after the plus.
        data_tests: [unique]
      - name: pattern
        description: A regular expression for the national number in the form that a key does not use.
      - name: replacement
        description: The form that a key uses.
      - name: description
        description: Why there are two.

  - name: category_terms
    description: One row for each OpenStreetMap tag value or directory category whose trade is known.
    config:
      column_types: {term: text, category_group: text}
    columns:
      - name: term
        description: The value or category in lower case, its words joined by underscores.
        data_tests: [unique]
      - name: category_group
        description: Its group of like trades, such as `food_drink`.

  - name: category_neighbours
    description: One row for each pair of category groups that sources confuse, and which therefore do not conflict.
    config:
      column_types: {category_group: text, neighbour: text}
    data_tests:
      - grain:
          arguments:
            columns: [category_group, neighbour]
    columns:
      - name: category_group
        description: A group of the seed `category_terms`.
      - name: neighbour
        description: The other group. The order of the two does not matter.
