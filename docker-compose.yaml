# See docs/guide/containers.md. Coolify makes up the values of the SERVICE_PASSWORD variables.
services:
  sidecar:
    build:
      context: .
      target: sidecar
    environment:
      OSMLEADS_SIDECAR_PASSWORD: ${SERVICE_PASSWORD_SIDECAR}
      OSMLEADS_REPORTS_PASSWORD: ${SERVICE_PASSWORD_REPORTS}
      # Coolify hands every variable to every service, unless the service gives it a value of its own.
      OSMLEADS_NOCO_TOKEN: withheld
      OSMLEADS_READ_DSN: withheld
      OSMLEADS_ALERT_URLS: withheld
      SERVICE_PASSWORD_64_PROXY: withheld
    volumes:
      - sidecar:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --quiet, --host=127.0.0.1, --username=osmleads_owner, --dbname=osmleads]
      interval: 10s
      start_period: 5m
    stop_grace_period: 2m
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  worker:
    build:
      context: .
      target: osmleads
    command: [osmleads, worker, --heartbeat, /run/osmleads/heartbeat]
    environment:
      OSMLEADS_SIDECAR_HOST: ${OSMLEADS_SIDECAR_HOST:-sidecar}
      OSMLEADS_SIDECAR_PASSWORD: ${SERVICE_PASSWORD_SIDECAR}
      OSMLEADS_READ_DSN: ${OSMLEADS_READ_DSN}
      OSMLEADS_NOCO_TOKEN: ${OSMLEADS_NOCO_TOKEN}
      OSMLEADS_ALERT_URLS: ${OSMLEADS_ALERT_URLS:-}
      # Docker keeps both volumes on one disk, so `run` can tell here whether the sidecar has room.
      OSMLEADS_SIDECAR_DISK: /data
      OSMLEADS_SCHEDULE: ${OSMLEADS_SCHEDULE:-0 2 3 * *}
      OSMLEADS_MONTH_OPTIONS: ${OSMLEADS_MONTH_OPTIONS:-}
      OSMLEADS_GRACE_MINUTES: ${OSMLEADS_GRACE_MINUTES:-10}
    volumes:
      - data:/data
    depends_on:
      sidecar:
        condition: service_healthy
    healthcheck:
      test: [CMD-SHELL, find /run/osmleads/heartbeat -mmin -2 | grep -q .]
      interval: 30s
      start_period: 1m
    # Enough for a batch whose answer is lost, with the default [writer] settings.
    stop_grace_period: 3m
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

  review:
    build:
      context: .
      target: osmleads
    command:
      - sh
      - -c
      - |
        trap 'exit 0' TERM
        test -e osmleads.toml || echo 'There are no settings yet; run osmleads init in the worker.'
        until test -e osmleads.toml; do sleep 1; done
        exec osmleads serve --host 0.0.0.0 --port 8000 --public-url "$$OSMLEADS_PUBLIC_URL" \
          --user-header X-Auth-Request-Email
    environment:
      OSMLEADS_SIDECAR_HOST: ${OSMLEADS_SIDECAR_HOST:-sidecar}
      OSMLEADS_SIDECAR_PASSWORD: ${SERVICE_PASSWORD_SIDECAR}
      OSMLEADS_READ_DSN: ${OSMLEADS_READ_DSN}
      OSMLEADS_NOCO_TOKEN: withheld
      OSMLEADS_ALERT_URLS: withheld
      OSMLEADS_PUBLIC_URL: ${OSMLEADS_PUBLIC_URL}
      OSMLEADS_PROXY_SECRET: ${SERVICE_PASSWORD_64_PROXY}
    volumes:
      # Whoever can change the settings can have the worker send its token elsewhere.
      - data:/data:ro
    expose: ["8000"]
    # Coolify puts these two middlewares on the service's domain. The secret must never be sent without the sign-in.
    labels:
      - traefik.http.middlewares.osmleads-sign-in.forwardauth.address=${OSMLEADS_SIGN_IN_URL}
      - traefik.http.middlewares.osmleads-sign-in.forwardauth.authresponseheaders=X-Auth-Request-Email
      - traefik.http.middlewares.osmleads-secret.headers.customrequestheaders.X-Osmleads-Proxy-Secret=${SERVICE_PASSWORD_64_PROXY}
    depends_on:
      sidecar:
        condition: service_healthy
    healthcheck:
      test: [CMD-SHELL, "test ! -e /data/osmleads.toml || curl -fsS --noproxy '*' http://127.0.0.1:8000/healthz"]
      interval: 30s
      start_period: 1m
    stop_grace_period: 30s
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  sidecar:
  data:
