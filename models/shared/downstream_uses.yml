models:
  - name: downstream_uses
    description: One row for each downstream table and each id, site or email by which its rows can name a lead.
    data_tests:
      - grain: {arguments: {columns: [table_name, match_key]}}
    columns:
      - name: table_name
        description: The downstream table's name in the settings.
      - name: match_key
        description: >
          A kind (`id`, `site`, `email` or `text`), a space and a normalised value, such as `site bluedoor.example`.
      - name: is_in_campaign
        description: One of the table's rows with this key is marked as part of a campaign.
