models:
  - name: pair_features
    description: >
      One row for each blocked pair that shares a likeness of name, a phone, a site, an address or a spot. From
      `same_name` on, the columns are the features that the score weighs. Null means that a side lacks the value.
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
      - name: distance_m
        description: Metres between the two. Null unless both have a position.
      - name: has_branches
        description: The object is a chain's branch, or has a namesake.
      - name: same_category
        description: Both are of one known trade.
      - name: same_city
        description: The cities are equal.
      - name: same_postcode
        description: The postcodes are equal.
      - name: address_verdict
        description: How street and house number compare, as one of a candidate's reasons.
      - name: name_used
        description: "`other_name` or `former_name` if the names that are most alike are not the two main ones."
      - name: same_name
        description: The names are equal.
      - name: respelled_name
        description: One name respells the other.
      - name: same_beginning
        description: One name begins with the other.
      - name: name_likeness
        description: The names' letters are alike. From 0 to 1.
      - name: name_within
        description: One name lies within the other. From 0 to 1.
      - name: rare_shared_word
        description: The names share a word that is rare here. From 0 to 1.
      - name: shared_words
        description: The names share their telling words. From 0 to 1.
      - name: rare_differing_words
        description: Each name has a rare word that the other lacks. From 0 to 1.
      - name: other_department
        description: Only one name has a word such as ATM or pharmacy.
      - name: other_numeral
        description: The names differ in a number.
      - name: has_namesakes
        description: Other businesses bear the name too, and neither address nor pin singles this one out. From 0 to 1.
      - name: same_address
        description: Street and house number are equal.
      - name: similar_address
        description: The addresses are nearly equal.
      - name: same_street
        description: The streets agree.
      - name: same_house_number
        description: The house number is equal in a street of another name.
      - name: other_house_number
        description: The house numbers differ.
      - name: other_street
        description: The streets differ.
      - name: other_unit
        description: The units differ.
      - name: other_postcode
        description: The postcodes differ.
      - name: other_district
        description: The postcodes begin differently.
      - name: other_town
        description: The towns differ.
      - name: at_the_address
        description: The object is a few steps from the lead's address.
      - name: near_the_address
        description: The object is in the area of the lead's address.
      - name: far_from_the_address
        description: The object is far from the lead's address.
      - name: same_spot
        description: They lie within 25 m.
      - name: close_by
        description: They lie within 75 m.
      - name: nearby
        description: They lie within 250 m.
      - name: far_apart
        description: They lie over 250 m apart.
      - name: same_phone
        description: A phone is equal.
      - name: other_phone
        description: The phones differ.
      - name: same_website
        description: The site is equal.
      - name: other_website
        description: The sites differ.
      - name: other_page
        description: The links name different pages of the site.
      - name: other_category
        description: The trades differ.
