# Two images, which docker-compose.yaml runs: `sidecar`, and `osmleads` for the worker and the review page.
ARG BASE=debian:trixie-slim
ARG POSTGRES=postgres:18-trixie

FROM ${POSTGRES} AS sidecar
COPY deploy/sidecar /opt/sidecar
RUN chmod -R a+rX /opt/sidecar
# With no version in the path, a newer PostgreSQL refuses the old data instead of starting empty beside it.
ENV PGDATA=/var/lib/postgresql/sidecar
USER postgres
# On SIGTERM, PostgreSQL would wait until every client has left.
STOPSIGNAL SIGINT
ENTRYPOINT ["bash", "/opt/sidecar/start.sh"]

FROM ${BASE} AS osmleads
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl nano python3-venv tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --shell /bin/bash osmleads \
    && install --directory --owner osmleads --group osmleads /data /var/cache/osmleads /run/osmleads
COPY . /opt/source
RUN chmod -R a+rX /opt/source \
    && python3 -m venv /opt/osmleads \
    && /opt/osmleads/bin/pip install --no-cache-dir --constraint /opt/source/requirements.lock /opt/source \
    && ln --symbolic /opt/osmleads/bin/osmleads /usr/local/bin/
ENV LANG=C.UTF-8 \
    OSMLEADS_CONFIG=/data/osmleads.toml \
    OSMLEADS_CACHE_DIR=/var/cache/osmleads \
    OSMLEADS_SIDECAR_DSN_FILE=/run/osmleads/sidecar-dsn
USER osmleads
WORKDIR /data
# Else the first backup would download pg_dump.
RUN /opt/osmleads/bin/python -c "from osmleads_core.sidecar.server import program; program('pg_dump')"
ENTRYPOINT ["tini", "-s", "--", "/opt/osmleads/bin/python", "/opt/source/deploy/entrypoint.py"]
CMD ["osmleads", "worker"]
