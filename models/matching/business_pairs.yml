models:
  - name: business_pairs
    description: >
      One row for each known business and each other live object that is likely the same business. The other object is
      one that is about to get a lead, or any business where the known one has ended.
    data_tests:
      - grain: {arguments: {columns: [known_id, osm_type, osm_id]}}
    columns:
      - name: known_id
        description: "{{ doc('matching_known_id') }}"
      - name: standing
        description: "{{ doc('matching_standing') }}"
      - name: noco_record_id
        description: The known business's lead. Null for a wanted business.
      - name: tombstone_id
        description: "{{ doc('matching_tombstone_id') }}"
      - name: known_osm_type
        description: The type of the known business's object. Null for a tombstone.
      - name: known_osm_id
        description: The number of the known business's object. Null for a tombstone.
      - name: osm_type
        description: The other object's type.
      - name: osm_id
        description: The other object's number.
      - name: reason
        description: Why the two are likely one, as the function `same_business` says.
      - name: distance_m
        description: Metres between the two. Null unless both have a position.
      - name: score
        description: How alike the names are, from 0 to 1. Halved for a successor of another trade and another name.
      - name: is_likely
        description: >
          The evidence is enough to suggest that they are one. A successor needs more than a former name, and is no
          offshoot of another trade. Any other needs nearly the same name within 100 m, or a chain's very name on the
          same spot. It has no other phone, and another address only if it is no chain and shares the phone or site.

unit_tests:
  - name: an_ended_business_is_followed_only_on_enough_evidence
    description: >
      A chain's name alone reaches 99 m (1) and not 101 m (2), but a large relation from afar (3). A phone follows a move across
      town (4), unless it is a chain's (5). A rebrand is known by `old_name` (6), and a new tenant is not (7).
    model: business_pairs
    given:
      - input: ref('known_businesses')
        rows:
          - &ended {known_id: 1, standing: ended, osm_type: node, osm_id: 1, is_chain: false, name_key: miramar, name_keys: "{miramar}", lat: 1, lon: 0}
          - {<<: *ended, known_id: 2, osm_id: 2, lat: 2, is_chain: true}
          - {<<: *ended, known_id: 3, osm_id: 3, lat: 3, is_chain: true}
          - {<<: *ended, known_id: 4, osm_id: 4, lat: 4, phone_keys: "{+37793010104}"}
          - {<<: *ended, known_id: 5, osm_id: 5, lat: 5, phone_keys: "{+37793010105}", is_chain: true}
          - {<<: *ended, known_id: 6, osm_id: 6, lat: 6}
          - {<<: *ended, known_id: 7, osm_id: 7, lat: 7}
      - input: ref('region_objects')
        rows:
          - &live {osm_type: node, osm_id: 11, is_live_business: true, is_chain: false, name_key: miramar, name_keys: "{miramar}", lat: 1.00089, lon: 0}
          - {<<: *live, osm_id: 12, lat: 2.000908}
          - {<<: *live, osm_id: 13, lat: 3.002698, osm_type: relation, outline_m: 500}
          - {<<: *live, osm_id: 14, lat: 4.017986, phone_keys: "{+37793010104}"}
          - {<<: *live, osm_id: 15, lat: 5.017986, phone_keys: "{+37793010105}"}
          - {<<: *live, osm_id: 16, lat: 6.00036, name_key: orion, name_keys: "{orion}", old_name_keys: "{miramar}"}
          - {<<: *live, osm_id: 17, lat: 7.0, name_key: orion, name_keys: "{orion}"}
    expect:
      rows:
        - {known_osm_id: 1, osm_id: 11, distance_m: 99, is_likely: true}
        - {known_osm_id: 3, osm_id: 13, distance_m: 300, is_likely: true}
        - {known_osm_id: 4, osm_id: 14, distance_m: 2000, is_likely: true}
        - {known_osm_id: 6, osm_id: 16, distance_m: 40, is_likely: false}

  - name: two_live_objects_are_likely_one_only_if_nothing_differs
    description: >
      The same name 40 m away is likely one business (1). It is not with another phone (2) or address (3), or with a
      numeral (4). A chain's branch must be on the same spot (5, 6). A word more (7) does no harm, nor does another
      address with the same phone (8).
    model: business_pairs
    given:
      - input: ref('known_businesses')
        rows:
          - &in_use {<<: *ended, standing: mapped}
          - {<<: *in_use, known_id: 2, osm_id: 2, lat: 2, phone_keys: "{+37793010102}"}
          - {<<: *in_use, known_id: 3, osm_id: 3, lat: 3, address_key: "quai|1|"}
          - {<<: *in_use, known_id: 4, osm_id: 4, lat: 4, name_key: whyte harte, name_keys: "{whyte harte}"}
          - {<<: *in_use, known_id: 5, osm_id: 5, lat: 5, is_chain: true}
          - {<<: *in_use, known_id: 6, osm_id: 6, lat: 6, is_chain: true}
          - {<<: *in_use, known_id: 7, osm_id: 7, lat: 7, name_key: whyte harte, name_keys: "{whyte harte}"}
          - {<<: *in_use, known_id: 8, osm_id: 8, lat: 8, address_key: "quai|1|", phone_keys: "{+37793010108}"}
          - {known_id: 11, standing: wanted, osm_type: node, osm_id: 11}
          - {known_id: 12, standing: wanted, osm_type: node, osm_id: 12}
          - {known_id: 13, standing: wanted, osm_type: node, osm_id: 13}
          - {known_id: 14, standing: wanted, osm_type: node, osm_id: 14}
          - {known_id: 15, standing: wanted, osm_type: node, osm_id: 15}
          - {known_id: 16, standing: wanted, osm_type: node, osm_id: 16}
          - {known_id: 17, standing: wanted, osm_type: node, osm_id: 17}
          - {known_id: 18, standing: wanted, osm_type: node, osm_id: 18}
      - input: ref('region_objects')
        rows:
          - {<<: *live, lat: 1.00036}
          - {<<: *live, osm_id: 12, lat: 2, phone_keys: "{+37793010112}"}
          - {<<: *live, osm_id: 13, lat: 3, address_key: "quai|3|"}
          - {<<: *live, osm_id: 14, lat: 4, name_key: whyte harte ii, name_keys: "{whyte harte ii}"}
          - {<<: *live, osm_id: 15, lat: 5.00036}
          - {<<: *live, osm_id: 16, lat: 6.0001}
          - {<<: *live, osm_id: 17, lat: 7, name_key: whyte harte bar, name_keys: "{whyte harte bar}"}
          - {<<: *live, osm_id: 18, lat: 8, address_key: "quai|3|", phone_keys: "{+37793010108}"}
    expect:
      rows:
        - {known_osm_id: 1, osm_id: 11, is_likely: true}
        - {known_osm_id: 2, osm_id: 12, is_likely: false}
        - {known_osm_id: 3, osm_id: 13, is_likely: false}
        - {known_osm_id: 4, osm_id: 14, is_likely: false}
        - {known_osm_id: 5, osm_id: 15, is_likely: false}
        - {known_osm_id: 6, osm_id: 16, is_likely: true}
        - {known_osm_id: 7, osm_id: 17, is_likely: true}
        - {known_osm_id: 8, osm_id: 18, is_likely: true}

  - name: a_rare_name_or_a_site_finds_a_business_further_away
    description: >
      A name that no other business bears within 5 km reaches 990 m even if reworded (1), and not 1,010 m (2). 3 has a
      namesake 4 km off, and that of 4 is of another trade. A site follows a move to another street and phone (5), but not a chain's (6).
      On the same spot, a name may lose its first words (7).
    model: business_pairs
    given:
      - input: ref('known_businesses')
        rows:
          - {<<: *ended}
          - {<<: *ended, known_id: 2, osm_id: 2, lat: 2}
          - {<<: *ended, known_id: 3, osm_id: 3, lat: 3}
          - {<<: *ended, known_id: 4, osm_id: 4, lat: 4, category_group: lodging}
          - &moved {<<: *ended, known_id: 5, osm_id: 5, lat: 5, site_keys: [a.mc], phone_keys: ["+1"], address_key: basse|1|}
          - {<<: *moved, known_id: 6, osm_id: 6, lat: 6, site_keys: [b.mc], is_chain: true}
          - {<<: *ended, known_id: 7, osm_id: 7, lat: 7, name_key: old harbour grill, name_keys: [old harbour grill],
             category_group: food_drink}
      - input: ref('region_objects')
        rows:
          - {<<: *live, lat: 1.008903, name_key: hotel miramar, name_keys: [hotel miramar]}
          - {<<: *live, osm_id: 12, lat: 2.009083}
          - {<<: *live, osm_id: 13, lat: 3.001349}
          - {<<: *live, osm_id: 23, lat: 2.964}
          - {<<: *live, osm_id: 14, lat: 4.001349, category_group: vehicles}
          - &new {<<: *live, osm_id: 15, lat: 5.017986, site_keys: [a.mc], phone_keys: ["+2"], address_key: haute|9|}
          - {<<: *new, osm_id: 16, lat: 6.008, site_keys: [b.mc]}
          - {<<: *live, osm_id: 17, lat: 7.0, name_key: harbour grill, name_keys: [harbour grill], category_group: food_drink}
    expect:
      rows:
        - {known_osm_id: 1, osm_id: 11, distance_m: 990}
        - {known_osm_id: 5, osm_id: 15, distance_m: 2000}
        - {known_osm_id: 7, osm_id: 17, distance_m: 0}

  - name: a_business_that_is_mapped_twice_is_one
    description: >
      One business: a node 400 m from the centre of its grounds (1), a name that is the other's `name:en` (5), and twins
      on either side of 180 degrees (8). Two: beyond the grounds (2), with other phones (3), branches of which one is a
      building (4), a hotel and its restaurant (6), and a business whose old premises bear its name as `old_name` (7).
    model: business_pairs
    given:
      - input: ref('known_businesses')
        rows:
          - &mapped {<<: *ended, standing: mapped}
          - {<<: *mapped, known_id: 2, osm_id: 2, lat: 2}
          - {<<: *mapped, known_id: 3, osm_id: 3, lat: 3, phone_keys: "{+37793010103}"}
          - {<<: *mapped, known_id: 4, osm_id: 4, lat: 4, is_chain: true}
          - {<<: *mapped, known_id: 5, osm_id: 5, lat: 5}
          - {<<: *mapped, known_id: 6, osm_id: 6, lat: 6, category_group: lodging}
          - {<<: *mapped, known_id: 7, osm_id: 7, lat: 7}
          - {<<: *mapped, known_id: 8, osm_id: 8, lat: 8, lon: 179.9999}
          - {<<: *in_use, known_id: 7, osm_id: 7, lat: 7, name_key: whyte harte, name_keys: "{whyte harte}"}
          - {<<: *in_use, known_id: 8, osm_id: 8, lat: 8, address_key: "quai|1|", phone_keys: "{+37793010108}"}
          - {known_id: 11, standing: wanted, osm_type: way, osm_id: 11}
          - {known_id: 12, standing: wanted, osm_type: way, osm_id: 12}
          - {known_id: 13, standing: wanted, osm_type: way, osm_id: 13}
          - {known_id: 14, standing: wanted, osm_type: way, osm_id: 14}
          - {known_id: 15, standing: wanted, osm_type: way, osm_id: 15}
          - {known_id: 16, standing: wanted, osm_type: way, osm_id: 16}
          - {known_id: 17, standing: wanted, osm_type: way, osm_id: 17}
          - {known_id: 18, standing: wanted, osm_type: way, osm_id: 18}
      - input: ref('region_objects')
        rows:
          - &way {<<: *live, osm_type: way, lat: 1.003597, outline_m: 500}
          - {<<: *way, osm_id: 12, lat: 2.005396}
          - {<<: *way, osm_id: 13, lat: 3.003597, phone_keys: "{+37793010109}"}
          - {<<: *way, osm_id: 14, lat: 4.001349, outline_m: 200}
          - {<<: *way, osm_id: 15, lat: 5.00009, name_key: 海望荘, name_keys: "{海望荘,miramar}"}
          - {<<: *way, osm_id: 16, lat: 6.00009, category_group: food_drink}
          - {<<: *way, osm_id: 17, lat: 7.00054, name_key: orion, name_keys: "{orion}", old_name_keys: "{miramar}"}
          - {<<: *way, osm_id: 18, lat: 8.0, lon: -179.9999, outline_m: null}
    expect:
      rows:
        - {known_osm_id: 1, osm_id: 11, score: "1.00"}
        - {known_osm_id: 5, osm_id: 15, score: "1.00"}
        - {known_osm_id: 8, osm_id: 18, score: "1.00"}
