name: osmleads
config-version: 2
require-dbt-version: [">=1.11.0", "<1.12.0"]
profile: osmleads

model-paths: [models]
macro-paths: [macros]
function-paths: [functions]
seed-paths: [seeds]
test-paths: [tests/dbt]

# The thresholds of the rules. Try another with `dbt build --vars '{region: monaco, nearby_m: 300}'`.
vars:
  # An absence is doubted when this many other objects within this radius vanished with it. `prune` reads both too.
  crowd_least_others: 5
  crowd_radius_m: 250
  # Up to this distance a lead's pin and an object are on one spot,
  same_spot_m: 25
  # and up to this one they are in one place (rank 7).
  nearby_m: 250
  # No pin slips this far, so an equal street and number lie in another town.
  other_town_m: 25000
  # How far from its centre a large building may reach, and how far grounds without a roof: a resort, a campsite.
  building_reach_m: 200
  grounds_reach_m: 500
  # A business that has left its object is looked for this far by its name alone,
  lone_name_reach_m: 1000
  # if no other business within this distance bears the name.
  namesake_search_m: 5000
  # So many businesses with one site or phone are a chain. Two may be one business that is mapped twice.
  least_chain_size: 3
  # A key that more objects share is a chain's, and singles out no branch (ranks 3 to 6).
  exact_block_limit: 10
  # A piece of a name that more objects share is too common to look similar ones up by (ranks 7 and 8).
  token_block_limit: 25
  # A lead is compared with about this many objects, those that share its rarest pieces first.
  comparisons_per_lead: 30
  # A site, phone or grid cell that more objects share is not searched for a business's twin or successor.
  twin_block_limit: 50
  # A candidate with a caution holds a create as if it had this score, which is the default of `hold_score`.
  caution_score: 0.8
  # Accepting a `match` is suggested from this score.
  suggested_score: 0.8
  # A new phone, site or email is suspicious once it arrives on this many unrelated businesses.
  least_unrelated: 3
  # Closures are suspicious from this many with one extract, if that is three times what is usual in the region.
  least_suspicious_closures: 20
  # So large a share of a region's leads may close each month, whatever its history says.
  usual_monthly_closures: 0.005

on-run-start: "{{ note_build_start() }}"
on-run-end: "{{ note_build_end(results) }}"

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
    caches:
      # What is a pure function of one row. All regions share it.
      +materialized: incremental
      +incremental_strategy: append
      +on_schema_change: fail
      +schema: shared
      normalized_leads:
        +tags: [shared]
      # A region's build adds what they lack. Two at once would add it twice, so they take turns.
      payload_keys: &filled_by_regions
        +tags: [regional, filled_by_regions]
        # osmleads drops them when the rules change. An analyst changes rules all day, so their builds never trust them.
        +full_refresh: "{{ (target.schema != 'ops') | as_bool }}"
        +pre-hook: ["select pg_advisory_xact_lock(hashtext('{{ this }}'))"]
      name_signatures: *filled_by_regions
    source: &regional
      +schema: region
      +tags: [regional]
    matching: *regional
    provenance: *regional
    safety: *regional
    actions: *regional
    reports:
      # They read only `raw` and `ledger` too, and are replaced in place, so that others' views on them last.
      +materialized: lasting_view
      +persist_docs: {relation: true, columns: true}
      +schema: reports
      +tags: [reports]
