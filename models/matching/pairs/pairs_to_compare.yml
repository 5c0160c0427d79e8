models:
  - name: pairs_to_compare
    description: >
      One row for each lead and each object to compare it with: those of its blocks that may be in the same place, the
      one on its spot, and those that an objection kept from ranks 3 to 6.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, object_number]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: object_number
        description: "{{ doc('matching_object_number') }}"

unit_tests:
  - name: a_spot_or_a_site_across_town_brings_a_pair
    description: >
      Lead 1 meets the nearer of two objects on its spot, and lead 2, 33 m off, neither. Lead 3 shares a site 4 km away,
      lead 4 shares it 44 km away, and lead 5 shares only a block 4 km away.
    model: pairs_to_compare
    overrides: {macros: {region_countries: "array['IT']"}}
    given:
      - input: ref('lead_names')
        format: csv
        rows: |
          noco_record_id,is_main_name,name_tokens,site_keys,lat,lon
          1,true,{},{},45.00005,9
          2,true,{},{},44.9997,9
          3,true,{rosa},{a.it},45.04,9
          4,true,{rosa},{a.it},45.4,9
          5,true,{rosa},{},45.04,9
      - input: ref('object_names')
        format: csv
        rows: |
          object_number,is_main_name,site_keys,lat,lon
          4,true,{a.it},45,9
          8,true,{},45.0002,9
      - input: ref('token_blocks')
        format: sql
        rows: select hashtextextended('rosa' collate "C", 0) as token, false as is_local, '{4}'::bigint[] as members
      - {input: ref('exact_pairs'), rows: []}
      - {input: ref('region_objects'), rows: []}
    expect:
      rows:
        - {noco_record_id: 1, object_number: 4}
        - {noco_record_id: 3, object_number: 4}
