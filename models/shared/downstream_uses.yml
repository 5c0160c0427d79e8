models:
  - name: downstream_uses
    description: One row for each downstream table and each id, site or email by which its rows can name a lead.
    config: {contract: {enforced: true}}
    data_tests:
      - grain: {arguments: {columns: [table_name, match_key]}}
    columns:
      - name: table_name
        data_type: text
        description: The downstream table's name in the settings, or the link that it stores.
      - name: match_key
        data_type: text
        description: >
          A kind (`id`, `site`, `email` or `text`), a space and a normalised value, such as `site bluedoor.example`.
      - name: key_hash
        data_type: bigint
        description: Its hash, as in a lead's `downstream_keys`.
      - name: downstream_row
        data_type: text
        description: "{{ doc('leads_downstream_row') }}"
      - name: is_in_campaign
        data_type: boolean
        description: One of the table's rows with this key is marked as part of a campaign.
      - name: is_shared
        data_type: boolean
        description: The key is a website that the OSM leads of several businesses have, as a chain's is.

unit_tests:
  - name: branches_share_a_site_but_a_node_and_its_building_do_not
    model: downstream_uses
    given:
      - input: source('raw', 'downstream_row')
        rows: [{domain: chain.example}, {domain: hotel.example, campaign: "yes"}, {domain: hotel.example}]
      - input: ref('normalized_leads')
        format: sql
        rows: |
          select
              *, true as is_osm_source, false as is_trashed,
              array[hashtextextended('site ' || name_key || '.example', 0)] as downstream_keys
          from (values ('node', 1, 'chain'), ('node', 2, 'chain'), ('node', 3, 'hotel'), ('way', 4, 'hotel'))
              as leads (osm_type, osm_id, name_key)
    expect:
      rows:
        - {match_key: site chain.example, is_shared: true, is_in_campaign: false}
        - {match_key: site hotel.example, is_shared: false, is_in_campaign: true}
