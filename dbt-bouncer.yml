# The project's conventions. `make sql` checks them; by hand: `dbt build`, `dbt docs generate`, `dbt-bouncer run`.
dbt_artifacts_dir: target

manifest_checks:
  - name: check_model_description_contains_regexp_pattern
    description: A model's description begins with its grain.
    regexp_pattern: ^One row for each\s
  - name: check_model_has_tests_by_name
    test_names: [grain]
    # A test of this view would work out every lead's provenance on each load.
    exclude: ^models/shared/lead_provenance
  - name: check_model_has_contracts_enforced
    description: Python reads the models that models/_exposures.yml names.
    selector: 1+path:models/_exposures.yml
  - name: check_model_directories
    include: ^models
    permitted_sub_directories: [staging, shared, source, matching, provenance, safety, actions, caches, reports]
  - name: check_model_property_file_location
    layout: per_model
  - name: check_seed_description_populated
  - name: check_source_description_populated
  - name: check_exposure_description_populated
  - name: check_exposure_has_owner
    required_fields: [name]

catalog_checks:
  - name: check_column_description_populated
