# `eval "$(osmleads env)"` sets these variables. A password travels in PGPASSFILE, never here.
osmleads:
  target: sidecar
  outputs:
    sidecar:
      type: postgres
      host: "{{ env_var('OSMLEADS_DBT_HOST', 'localhost') }}"
      port: "{{ env_var('OSMLEADS_DBT_PORT', '5432') | int }}"
      user: "{{ env_var('OSMLEADS_DBT_USER', 'osmleads_analyst') }}"
      password: "{{ env_var('DBT_ENV_SECRET_OSMLEADS_PASSWORD', '') }}"
      dbname: "{{ env_var('OSMLEADS_DBT_DATABASE', 'osmleads') }}"
      # dbt opens each connection with `set role` and this text. It has no other hook for all connections, and
      # PgBouncer refuses PGOPTIONS. These are the settings of osmleads' own connections; hashes depend on them.
      role: >-
        to default;
        set timezone = 'UTC'; set datestyle = 'ISO'; set extra_float_digits = 1; set jit = off;
        commit; begin
      schema: "{{ env_var('OSMLEADS_DBT_PREFIX', 'dev') }}"
      threads: "{{ env_var('OSMLEADS_DBT_THREADS', '2') | int }}"
