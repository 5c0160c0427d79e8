models:
  - name: wanted_objects
    description: >
      One row for each live object that is `active` in a profile, with the taxonomy that the first such profile of
      the region gives a new lead.
    data_tests:
      - grain: {arguments: {columns: [osm_type, osm_id]}}
    columns:
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: profile_id
        description: "{{ doc('profile_id') }}"
      - name: profile_version
        description: "{{ doc('source_profile_version') }}"
      - name: query_name
        description: The lead's `query_name`, from the rule that took the object.
      - name: query_display_name
        description: The lead's `query_display_name`, from the rule that took the object.
      - name: selector_id
        description: The lead's `selector_id`, from the rule that took the object.
      - name: industry_slug
        description: The lead's `industry_slug`, from the rule that took the object.
      - name: tag_key
        description: The key of the tag by which the rule took the object.
