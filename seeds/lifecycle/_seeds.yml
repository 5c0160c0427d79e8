seeds:
  - name: ended_prefixes
    description: >
      One row for each prefix that mappers put before a business key when the business has ended, as in
      `disused:shop`. The loader keeps such objects, and `former_trades` reads them.
    config:
      column_types: {prefix: text}
    data_tests:
      - grain: {arguments: {columns: [prefix]}}
    columns:
      - name: prefix
        description: The prefix, without its colon.

  - name: lifecycle_tags
    description: One row for each group of tags that tells whether a business trades.
    config:
      column_types: {keys: text, tag_values: text, says: text}
    columns:
      - name: keys
        description: The tags' keys, separated by `|`.
      - name: tag_values
        description: Their values in lower case, separated by `|`. `*` stands for any other value but `no`.
      - name: says
        description: >
          `ended` for good; `closed`, which may be for a while; `inactive` or `under_construction`, so it will open;
          `seasonal`; `trading` under another key; or a `structure`, such as a mill, which may be what is disused. With
          `in_words` the seed `closure_words` says what the value means. A `remark` is read that way too, but can only
          raise a doubt.
        data_tests:
          - accepted_values:
              name: each_lifecycle_tag_says_something_known
              arguments:
                values: [ended, closed, inactive, under_construction, seasonal, trading, structure, in_words, remark]

  - name: closure_words
    description: One row for each language and each thing that its words can say about a closure.
    config:
      column_types: {language: text, says: text, words: text}
    data_tests:
      - grain: {arguments: {columns: [language, says]}}
    columns:
      - name: language
        description: Only for the reader. Every text is held against all languages.
      - name: says
        description: >
          `closed`, `ended`, `paused` and `perhaps` mean something alone. `for_good`, `for_a_while` and `at_times` only
          say what kind of closure one of those is. A `filler` says nothing. `also_a_name` repeats, with its capital,
          a word that is a place too.
        data_tests:
          - accepted_values:
              name: each_closure_word_says_something_known
              arguments:
                values: [closed, ended, paused, perhaps, for_good, for_a_while, at_times, filler, also_a_name]
      - name: words
        description: >
          Words and phrases of up to four words, separated by `|`. They are in lower case, with a space for any
          punctuation. Accents count, since a `ferme` is a farm.
