# Every column is text, so that any row loads and osmleads can name a bad one with its cause.
seeds:
  - name: profiles
    description: One row for each profile, which is a named set of rules for the businesses that become leads.
    config:
      column_types: {profile_id: text, version: text, description: text, retired: text}
    data_tests:
      - grain: {arguments: {columns: [profile_id]}}
    columns:
      - name: profile_id
        description: The profile's name, as a region's `profiles` setting lists it.
      - name: version
        description: The version that its rules have now. Changed rules need a new one, and that needs approval.
      - name: description
        description: What the profile is for, in a line.
      - name: retired
        description: With `yes`, every object is out of its scope.

  - name: profile_rules
    description: >
      One row for each rule of a profile. An object whose `tag_key` has one of `tag_values`, and which meets
      `requires`, is included, excluded or put to review. The order of rows has no meaning.
    config:
      column_types:
        profile_id: text
        rule_id: text
        effect: text
        tag_key: text
        tag_values: text
        requires: text
        priority: text
        query_name: text
        query_display_name: text
        selector_id: text
        industry_slug: text
    data_tests:
      - grain: {arguments: {columns: [profile_id, rule_id]}}
    columns:
      - name: profile_id
        description: The profile that the rule belongs to.
      - name: rule_id
        description: The rule's name within its profile.
      - name: effect
        description: >
          One of `include`, `exclude` and `review`. An exclusion outranks a review, and a review an inclusion.
      - name: tag_key
        description: One OpenStreetMap tag key.
      - name: tag_values
        description: Values joined by `|`, or `*` for any but `no`. The case of A to Z is ignored.
      - name: requires
        description: >
          Further conditions joined by `&`, each of keys with optional values, as in `website|url & stars=4|5`.
      - name: priority
        description: >
          If several rules take an object, the one with the lowest priority gives the lead its taxonomy, which is the
          next four columns. Empty means 100.
      - name: query_name
        description: What a lead that this rule takes gets as its `query_name`.
      - name: query_display_name
        description: What a lead that this rule takes gets as its `query_display_name`.
      - name: selector_id
        description: What a lead that this rule takes gets as its `selector_id`.
      - name: industry_slug
        description: What a lead that this rule takes gets as its `industry_slug`.

  - name: shipped_profile_versions
    description: One row for each profile version that ships approved. It cannot be overridden.
    config:
      column_types: {profile_id: text, version: text, rules_hash: text}
    data_tests:
      - grain: {arguments: {columns: [profile_id, version]}}
    columns:
      - name: profile_id
        description: The profile's name.
      - name: version
        description: The approved version.
      - name: rules_hash
        description: The hash of that version's rules. Other rules under the same version are refused.
