seeds:
  - name: wordings
    description: >
      One row for each code that a person may get to read. The models, the reports, `explain`, the digest and the review
      page all take their words from here.
    config:
      column_types: {topic: text, code: text, wording: text, label: text, label_order: integer}
    columns:
      - name: topic
        description: What the code is, such as a `reason` that a model gives, or a `question` that the page asks.
      - name: code
        description: The code, which is unique within its topic.
      - name: wording
        description: The code in words. `%s` stands for its subject, such as a column's name.
      - name: label
        description: >
          Its short form: a heading, a button, or a reason's name in `protections.csv` and the reports. A reason has none
          if another says the same there.
      - name: label_order
        description: Where that name comes in a list.
