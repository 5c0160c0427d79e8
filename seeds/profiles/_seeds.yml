# Every column is text, so that any row loads and osmleads can name a bad one with its cause.
seeds:
  - name: profiles
    description: One row a profile, with the version that its rules have now. `retired` is yes or no.
    config:
      column_types: {profile_id: text, version: text, description: text, retired: text}

  - name: profile_rules
    description: >
      One row a rule: an object whose `tag_key` has one of `tag_values`, and which meets `requires`, is included,
      excluded or put to review. The lowest `priority` names the taxonomy. The order of rows has no meaning.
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

  - name: shipped_profile_versions
    description: One row a profile version that ships approved, with the hash of its rules. Cannot be overridden.
    config:
      column_types: {profile_id: text, version: text, rules_hash: text}
