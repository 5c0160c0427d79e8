seeds:
  - name: countries
    description: >
      One row for each country, with its names and the form of its phone numbers. scripts/generate_countries.py writes
      it from pycountry (Debian's iso-codes) and phonenumbers (Google's libphonenumber). An `exit_prefix` or
      `trunk_prefix` that starts with `^` is a regular expression.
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
        description: >
          Whether this country's rules are used for a calling code that several countries share.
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
          What a name key does with the word. It drops a `filler` (the) anywhere, an `article` (der) or `opening_form`
          (PT) at the start, a `conjunction` (and) in the middle, a `closing_form` (e.V.) at the end, and a `legal_form`
          (AG) at either end. It keeps a `particle` (at), a `trade` word (bakery) and, as the first word, an
          `opening_particle`, but these do not count as telling one business from another.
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
        description: >
          Whether the form counts only when it is written with dots or a slash. S.p.A. is a legal form, but Spa is an
          ordinary word.

  - name: letters
    description: >
      Letters that a key replaces with other letters, a hundred to a row. scripts/generate_letters.py writes it from the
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
          What the word is in an address. A `type` (place) shows that a street is meant, and a `closing_type` (road)
          also ends the street's name. A `unit` (suite) is followed by its number, while a `level` (basement) needs
          none. A `marker` before a house number (nr) and a `particle` (de) are dropped.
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
          Which part of a link on that host identifies a business. On `profiles` (about.me) it is the path. On
          `listings` (booking.com) it is the path without its language and country. On `pages` it is the path and the
          query. On `subdomains` (business.site) it is the whole host name. `mail` is a provider of free email, where
          nothing does.

  - name: public_suffixes
    description: >
      Domains under which anyone can register a name, such as co.uk, a hundred to a row.
      scripts/generate_public_suffixes.py writes it from the Public Suffix List (publicsuffix.org). The file is under
      the Mozilla Public License 2.0.
    config:
      column_types: {suffixes: text}
    columns:
      - name: suffixes
        description: The domains, separated by spaces. `*.ck` stands for every one under ck.
        data_tests: [unique]

  - name: host_prefixes
    description: >
      One row for each word that is dropped from the front of a host name, because it names a part or a language of a
      website. With the row `stores`, stores.example.com is the same website as example.com.
    config:
      column_types: {prefix: text}
    columns:
      - name: prefix
        description: The label, such as `www` or `stores`.
        data_tests: [unique]

  - name: phone_rewrites
    description: >
      One row for each country in which people write the same phone number in two forms, usually because its numbers
      were changed. A phone key always uses the same one of them.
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

  - name: number_ranges
    description: >
      One row for each calling code and each kind of number.
      `scripts/generate_number_ranges.py` writes it from phonenumbers (Google's libphonenumber).
    config:
      column_types: {kind: text, calling_code: text, pattern: text}
    data_tests:
      - grain: {arguments: {columns: [kind, calling_code]}}
    columns:
      - name: kind
        description: >
          `premium_rate`, `hotline` for a number that is free or costs the same from anywhere, or `valid` for any
          number in a range that is in use.
      - name: calling_code
        description: The digits after the plus.
      - name: pattern
        description: A regular expression for the digits that follow them.

  - name: number_layouts
    description: >
      One row for each way to group a calling code's numbers.
      `scripts/generate_number_layouts.py` writes it from phonenumbers (Google's libphonenumber).
    config:
      column_types: {calling_code: text, position: integer, pattern: text, layout: text}
    data_tests:
      - grain: {arguments: {columns: [calling_code, position]}}
    columns:
      - name: calling_code
        description: The digits after the plus.
      - name: position
        description: The first row whose pattern fits is used.
      - name: pattern
        description: A regular expression for the digits that follow the calling code, with a group for each part.
      - name: layout
        description: How those groups are joined.
