seeds:
  - name: parting_words
    description: >
      One row for each word that suggests two businesses of one owner when only one of two names has it: Bank and Bank
      ATM, or Villa and Villa II. Such a pair is left to a person.
    config:
      column_types: {word: text, kind: text}
    columns:
      - name: word
        description: The word as `name_key` gives it.
      - name: kind
        description: "`department` for a part, side or sister of a business; `numeral` for a number in letters."

  - name: general_pages
    description: One row for each word of a link's path that names no branch, such as `menu` or `contact`.
    config:
      column_types: {word: text}
    columns:
      - name: word
        description: In lower case. Words of one or two letters, such as a language's code, need no row.

  - name: score_weights
    description: >
      One row for each piece of evidence in the score of ranks 7 and 8. `scripts/fit_score.py` fitted the shipped
      weights, and `osmleads calibrate` fits your own.
    config:
      column_types: {feature: text, weight: float8, says: text}
    data_tests:
      - each_feature_once:
          name: score_weights_name_each_feature_once
          description: The seed score_weights.csv needs one row with a weight from -100 to 100 for each shipped feature, and no other.
    columns:
      - name: feature
        description: A column of `pair_features`, a comparison with rivals in `similar_pairs`, or `base`.
      - name: weight
        description: What the evidence adds to the log-odds when it holds in full. 0.7 doubles the odds; -0.7 halves them.
      - name: says
        description: The evidence in the words that a reviewer sees.
