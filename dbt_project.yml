name: osmleads
config-version: 2
require-dbt-version: [">=1.11.0", "<1.12.0"]
profile: osmleads

model-paths: [models]
macro-paths: [macros]
function-paths: [functions]
seed-paths: [seeds]
test-paths: [tests/dbt]

# When an absence counts as a crowd's (int_objects_vanished_together). `osmleads prune` reads these too.
vars:
  crowd_radius_m: 250
  crowd_least_others: 5

flags:
  send_anonymous_usage_stats: false
  require_generic_test_arguments_property: true

# `shared` is built once for all regions, `regional` once for each. Select by these tags:
# excluding a model would silently drop the tests that span it.
seeds:
  osmleads:
    +schema: shared
    +tags: [shared]

functions:
  osmleads:
    +schema: shared
    +tags: [shared]

models:
  osmleads:
    # Tables, because dbt's cascading drops deadlock on views over rebuilt tables.
    +materialized: table
    # All of it can be built again, so none of it needs the write-ahead log.
    +unlogged: true
    +post-hook: ["{{ analyze_table() }}"]
    staging:
      # They read only `raw` and `ledger`, which no build replaces.
      +materialized: view
      +schema: shared
      +tags: [shared]
    shared:
      +schema: shared
      +tags: [shared]
    source: &regional
      +schema: region
      +tags: [regional]
    matching: *regional
    provenance: *regional
    safety: *regional
    actions: *regional
    changes: *regional
    reports:
      # They read only `raw` and `ledger` too, and are replaced in place, so that others' views on them last.
      +materialized: lasting_view
      +persist_docs: {relation: true, columns: true}
      +schema: reports
      +tags: [reports]
