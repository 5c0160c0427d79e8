models:
  - name: exact_pairs
    description: >
      One row for each lead and object that have the equal values of a rank from 3 to 6, with what speaks against the
      pair. A pair with an objection is never adopted; ranks 7 and 8 score it for a person.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id, osm_type, osm_id]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: object_number
        description: "{{ doc('matching_object_number') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: match_rank
        description: "{{ doc('matching_exact_rank') }}"
      - name: matched_fields
        description: "{{ doc('matching_matched_fields') }}"
      - name: objections
        description: "{{ doc('matching_objections') }}"
      - name: is_best
        description: >
          Nothing speaks against the pair, and the lead has no such pair of a better rank. A lead has five at most,
          those with the same address first.
      - name: objects_at_rank
        description: How many objects the lead matches at its best rank, counting those beyond the five.
      - name: leads_at_rank
        description: How many leads match the object, each at its own best rank.

unit_tests:
  - name: rank_3_needs_site_phone_country_and_a_compatible_name_and_trade
    description: Lead 1 has them all. The others differ in name, trade or country, or lack the phone; 5 is in another town.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,category_group,city_key
          1,blue door cafe,{blue.mc},"{+1,+11}",MC,,
          2,red lion,{lion.mc},{+2},MC,,
          3,aurora,{aurora.mc},{+3},MC,lodging,
          4,bellevue,{bellevue.mc},{+4},FR,,
          5,corniche,{corniche.mc},{+5},MC,,nice
          6,dauphin,{dauphin.mc},{},MC,,
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,category_group,city_key,is_live_business
          node,1,blue door,{blue.mc},{+11},MC,,,true
          node,2,white hart,{lion.mc},{+2},MC,,,true
          node,3,aurora,{aurora.mc},{+3},MC,health,,true
          node,4,bellevue,{bellevue.mc},{+4},MC,,,true
          node,5,corniche,{corniche.mc},{+5},MC,,monaco,true
          node,6,dauphin,{dauphin.mc},{},MC,,,true
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, match_rank: 3, matched_fields: "{website,phone,country}", objections: "{}"}
        - {noco_record_id: 5, osm_id: 5, match_rank: 3, matched_fields: "{name,website,phone,country}", objections: "{other_town}"}

  - name: rank_4_needs_site_name_and_address
    description: The near misses are in another town, under a longer name, and next door.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,address_key,city_key
          1,bluedoor,{blue.uk},highst|12|,
          2,red lion,{lion.uk},highst|14|,perth
          3,old mill cafe,{mill.uk},highst|16|,
          4,anchor,{anchor.uk},highst|18|,
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,name_keys,site_keys,address_key,city_key,is_live_business
          node,1,blue door,{blue door},{blue.uk},highst|12|,leith,true
          node,2,red lion,{red lion},{lion.uk},highst|14|,leith,true
          node,3,old mill,{old mill},{mill.uk},highst|16|,leith,true
          node,4,anchor,{anchor},{anchor.uk},highst|20|,leith,true
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, match_rank: 4, objections: "{}"}

  - name: rank_5_takes_a_phone_only_with_name_and_address
    description: The near misses lack the address, have another name, and lie in another town.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,phone_keys,address_key,city_key,postcode_key
          1,blue door,{+1},highst|12|,leith,EH61AA
          2,red lion,{+2},,leith,
          3,old mill,{+3},highst|16|,leith,
          4,anchor,{+4},highst|18|,leeds,LS11AA
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,name_keys,phone_keys,address_key,city_key,postcode_key,is_live_business
          node,1,blue door,{blue door},{+1},highst|12|,edinburgh,EH61AA,true
          node,2,red lion,{red lion},{+2},,leith,,true
          node,3,white hart,{white hart},{+3},highst|16|,leith,,true
          node,4,anchor,{anchor},{+4},highst|18|,leith,EH61AA,true
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, match_rank: 5, objections: "{}"}

  - name: rank_6_needs_name_address_country_and_city_or_postcode
    description: >
      Leads 1 to 3 have them, the third by the object's English name. The others have another unit or trade, no town
      or no country, or a chain's name in a street without a number.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,address_key,country,city_key,postcode_key,category_group
          1,blue door,highst|12|,GB,leith,,
          2,red lion,highst||,GB,,EH61AA,
          3,white horse,highst|14|,GB,leith,,
          4,old mill,highst|16|2,GB,leith,,
          5,anchor,highst|18|,GB,leith,,lodging
          6,bell,highst|20|,GB,,,
          7,crown,highst|22|,,leith,,
          8,burger hut,highst||,GB,leith,,
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,name_keys,address_key,country,city_key,postcode_key,category_group,is_live_business
          node,1,blue door,{blue door},highst|12|,GB,leith,,,true
          node,2,red lion,{red lion},highst||,GB,leith,EH61AA,,true
          node,3,ceffyl gwyn,"{ceffyl gwyn,white horse}",highst|14|,GB,leith,,,true
          node,4,old mill,{old mill},highst|16|,GB,leith,,,true
          node,5,anchor,{anchor},highst|18|,GB,leith,,health,true
          node,6,bell,{bell},highst|20|,GB,,,,true
          node,7,crown,{crown},highst|22|,,leith,,,true
          node,8,burger hut,{burger hut},highst||,GB,leith,,,true
          node,9,burger hut,{burger hut},,GB,leith,,,true
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, match_rank: 6, objections: "{}"}
        - {noco_record_id: 2, osm_id: 2, match_rank: 6, objections: "{}"}
        - {noco_record_id: 3, osm_id: 3, match_rank: 6, objections: "{}"}

  - name: a_distant_pin_speaks_against_a_pair
    description: 220 m pass and 330 m do not. An equal address excuses 22 km, but not 33.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,address_key,lat,lon
          1,alba,{a.it},{+1},IT,,45.002,9
          2,brera,{b.it},{+2},IT,,45.003,9
          3,corso,{c.it},{+3},IT,romavia|1|,45.2,9
          4,duomo,{d.it},{},IT,romavia|2|,45.3,9
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,name_keys,site_keys,phone_keys,country,address_key,lat,lon,is_live_business
          node,1,alba,{alba},{a.it},{+1},IT,,45,9,true
          node,2,brera,{brera},{b.it},{+2},IT,,45,9,true
          node,3,corso,{corso},{c.it},{+3},IT,romavia|1|,45,9,true
          node,4,duomo,{duomo},{d.it},{},IT,romavia|2|,45,9,true
    expect:
      rows:
        - {noco_record_id: 1, match_rank: 3, objections: "{}"}
        - {noco_record_id: 2, match_rank: 3, objections: "{far_apart}"}
        - {noco_record_id: 3, match_rank: 3, objections: "{}"}
        - {noco_record_id: 4, match_rank: 4, objections: "{far_apart}"}

  - name: another_address_speaks_against_a_pair
    description: An address that is only written shorter does not.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,address_key,postcode_key,city_key
          1,alba,{a.it},{+1},IT,garibaldivia|12|,,
          2,brera,{b.it},{+2},IT,romavia|12|,,
          3,corso,{c.it},{+3},IT,romavia|12|,,
          4,duomo,{d.it},{+4},IT,romavia|12a|,,
          5,elba,{e.it},{+5},IT,romavia|12|3,,
          6,faro,{f.it},{+6},IT,,20121,milano
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,address_key,postcode_key,city_key,is_live_business
          node,1,alba,{a.it},{+1},IT,garibaldigiuseppevia|12-14|2,,,true
          node,2,brera,{b.it},{+2},IT,dantepiazza|12|,,,true
          node,3,corso,{c.it},{+3},IT,romavia|80|,,,true
          node,4,duomo,{d.it},{+4},IT,romavia|12b|,,,true
          node,5,elba,{e.it},{+5},IT,romavia|12|4,,,true
          node,6,faro,{f.it},{+6},IT,,20159,milano,true
    expect:
      rows:
        - {noco_record_id: 1, objections: "{}"}
        - {noco_record_id: 2, objections: "{other_street}"}
        - {noco_record_id: 3, objections: "{other_house_number}"}
        - {noco_record_id: 4, objections: "{other_house_number}"}
        - {noco_record_id: 5, objections: "{other_unit}"}
        - {noco_record_id: 6, objections: "{other_postcode}"}

  - name: a_branchs_own_page_speaks_against_a_pair
    description: The front page, general pages and a page below the other do not.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,website
          1,alba,{a.it},{+1},IT,https://a.it/sedi/navigli
          2,brera,{b.it},{+2},IT,b.it/store/12
          3,corso,{c.it},{+3},IT,https://c.it/sedi/navigli
          4,duomo,{d.it},{+4},IT,https://d.it/en/menu.html
          5,elba,{e.it},{+5},IT,https://e.it/isola/eventi?from=maps
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,website,is_live_business
          node,1,alba,{a.it},{+1},IT,https://a.it/sedi/isola,true
          node,2,brera,{b.it},{+2},IT,https://b.it/store/13,true
          node,3,corso,{c.it},{+3},IT,https://c.it/,true
          node,4,duomo,{d.it},{+4},IT,https://d.it/it/contatti,true
          node,5,elba,{e.it},{+5},IT,https://e.it/isola/,true
    expect:
      rows:
        - {noco_record_id: 1, objections: "{other_page}"}
        - {noco_record_id: 2, objections: "{other_page}"}
        - {noco_record_id: 3, objections: "{}"}
        - {noco_record_id: 4, objections: "{}"}
        - {noco_record_id: 5, objections: "{}"}

  - name: a_department_or_a_numeral_speaks_against_a_pair
    description: A word that both names have does not, and neither does a town or a branch's long number.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country
          1,harvest fair pharmacy,{a.us},{+1},US
          2,granite bank,{b.us},{+2},US
          3,casa marina iii,{c.us},{+3},US
          4,lakeview 2,{d.us},{+4},US
          5,elmwood pharmacy salem,{e.us},{+5},US
          6,parcelpoint 4471,{f.us},{+6},US
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,is_live_business
          node,1,harvest fair,{a.us},{+1},US,true
          node,2,granite bank atm,{b.us},{+2},US,true
          node,3,casa marina,{c.us},{+3},US,true
          node,4,lakeview,{d.us},{+4},US,true
          node,5,elmwood pharmacy,{e.us},{+5},US,true
          node,6,parcelpoint,{f.us},{+6},US,true
    expect:
      rows:
        - {noco_record_id: 1, objections: "{other_department}"}
        - {noco_record_id: 2, objections: "{other_department}"}
        - {noco_record_id: 3, objections: "{other_numeral}"}
        - {noco_record_id: 4, objections: "{other_numeral}"}
        - {noco_record_id: 5, objections: "{}"}
        - {noco_record_id: 6, objections: "{}"}

  - name: a_better_namesake_speaks_against_a_pair
    description: It is at the lead's pin, at its address, or has its very name. A namesake further off is not better.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,address_key,lat,lon
          1,alba,{a.it},{+1},IT,,45,9
          2,brera,{b.it},{+2},IT,romavia|2|,,
          3,corso navigli,{c.it},{+3},IT,,,
          4,duomo,{d.it},{+4},IT,,45,9
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,address_key,lat,lon,is_live_business
          node,1,alba,{a.it},{+1},IT,,45.002,9,true
          way,1,alba,{},{},IT,,45,9,true
          node,2,brera,{b.it},{+2},IT,,45,9,true
          way,2,brera,{},{},IT,romavia|2|,45.1,9,true
          node,3,corso,{c.it},{+3},IT,,45,9,true
          way,3,corso navigli,{},{},IT,,45.1,9,true
          node,4,duomo,{d.it},{+4},IT,,45,9,true
          way,4,duomo,{},{},IT,,45.002,9,true
    expect:
      rows:
        - {noco_record_id: 1, osm_type: node, objections: "{better_namesake}"}
        - {noco_record_id: 2, osm_type: node, objections: "{better_namesake}"}
        - {noco_record_id: 3, osm_type: node, objections: "{better_namesake}"}
        - {noco_record_id: 4, osm_type: node, objections: "{}"}

  - name: a_chains_site_and_hotline_need_an_address_or_a_pin
    description: A brand shows a chain, and so does a rival in another street.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,address_key,lat,lon
          1,alba,{a.it},{+1},IT,romavia|1|,,
          2,brera,{b.it},{+2},IT,,45,9
          3,corso,{c.it},{+3},IT,romavia|3|,,
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,is_chain,address_key,lat,lon,is_live_business
          node,1,alba,{a.it},{+1},IT,true,,45,9,true
          node,2,brera,{b.it},{+2},IT,true,,45,9,true
          node,3,corso,{c.it},{+3},IT,false,,45,9,true
          node,4,corso,{c.it},{+3},IT,false,dantepiazza|9|,45.1,9,true
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, objections: "{unplaced_branch}"}
        - {noco_record_id: 2, osm_id: 2, objections: "{}"}
        - {noco_record_id: 3, osm_id: 3, objections: "{unplaced_branch}"}
        - {noco_record_id: 3, osm_id: 4, objections: "{other_street}"}

  - name: a_chain_shows_even_where_osm_has_only_one_branch
    description: >
      By a hotline (1), by the branch's own page (2), or by another lead in another town (3, 4). An ordinary number and
      a front page show none (5).
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,city_key,postcode_key,website
          1,alba,{a.uk},{+443455550110},GB,,,a.uk
          2,brera,{b.uk},{+442079460002},GB,,,b.uk
          3,corso,{c.uk},{+442079460003},GB,,,c.uk
          4,corso,{c.uk},{+442079460003},GB,york,yo1,c.uk
          5,duomo,{d.uk},{+442079460005},GB,,,d.uk
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,site_keys,phone_keys,country,city_key,postcode_key,website,is_chain,is_live_business
          node,1,alba,{a.uk},{+443455550110},GB,leeds,ls1,a.uk,false,true
          node,2,brera,{b.uk},{+442079460002},GB,leeds,ls1,b.uk/leeds,false,true
          node,3,corso,{c.uk},{+442079460003},GB,leeds,ls1,c.uk,false,true
          node,5,duomo,{d.uk},{+442079460005},GB,leeds,ls1,d.uk/en,false,true
    expect:
      rows:
        - {noco_record_id: 1, objections: "{unplaced_branch}"}
        - {noco_record_id: 2, objections: "{unplaced_branch}"}
        - {noco_record_id: 3, objections: "{unplaced_branch}"}
        - {noco_record_id: 5, objections: "{}"}

  - name: a_lead_takes_its_best_rank_that_nothing_speaks_against
    description: Lead 1 matches one object at rank 3 and another at rank 6. The rank 3 of lead 2 lies in another town.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,address_key,city_key
          1,aurora,{aurora.uk},{+1},GB,highst|12|,leith
          2,bellevue,{bellevue.uk},{+2},GB,highst|14|,leith
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,name_keys,site_keys,phone_keys,country,address_key,city_key,is_live_business
          node,1,aurora,{aurora},{},{},GB,highst|12|,leith,true
          node,2,aurora,{aurora},{aurora.uk},{+1},GB,highst|12|,leith,true
          node,3,bellevue,{bellevue},{bellevue.uk},{+2},GB,,perth,true
          node,4,bellevue,{bellevue},{},{},GB,highst|14|,leith,true
    expect:
      rows:
        - {noco_record_id: 1, osm_id: 1, match_rank: 6, is_best: false}
        - {noco_record_id: 1, osm_id: 2, match_rank: 3, is_best: true}
        - {noco_record_id: 2, osm_id: 3, match_rank: 3, is_best: false}
        - {noco_record_id: 2, osm_id: 4, match_rank: 6, is_best: true}

  - name: website_domain_adoption_refuses_multi_row_collisions
    description: Two leads for one object compete whatever their ranks, and so do a node and a way with one number.
    model: exact_pairs
    given:
      - input: ref('leads_to_match')
        format: csv
        rows: |
          noco_record_id,name_key,site_keys,phone_keys,country,address_key
          1,aurora,{aurora.uk},{+1},GB,highst|12|
          2,aurora,{aurora.uk},{},GB,highst|12|
          3,bellevue,{bellevue.uk},{},GB,highst|14|
      - input: ref('region_objects')
        format: csv
        rows: |
          osm_type,osm_id,name_key,name_keys,site_keys,phone_keys,country,address_key,is_live_business
          node,1,aurora,{aurora},{aurora.uk},{+1},GB,highst|12|,true
          node,2,bellevue,{bellevue},{bellevue.uk},{},GB,highst|14|,true
          way,2,bellevue,{bellevue},{bellevue.uk},{},GB,highst|14|,true
    expect:
      rows:
        - {noco_record_id: 1, osm_type: node, match_rank: 3, objects_at_rank: 1, leads_at_rank: 2}
        - {noco_record_id: 2, osm_type: node, match_rank: 4, objects_at_rank: 1, leads_at_rank: 2}
        - {noco_record_id: 3, osm_type: node, match_rank: 4, objects_at_rank: 2, leads_at_rank: 1}
        - {noco_record_id: 3, osm_type: way, match_rank: 4, objects_at_rank: 2, leads_at_rank: 1}
