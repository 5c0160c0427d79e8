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
      schema: "{{ env_var('OSMLEADS_DBT_PREFIX', 'dev') }}"
      threads: "{{ env_var('OSMLEADS_DBT_THREADS', '2') | int }}"
