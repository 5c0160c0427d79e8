# Starts the sidecar. The logins are set on every start, so that a changed password takes effect.
set -euo pipefail

for name in OSMLEADS_SIDECAR_PASSWORD OSMLEADS_REPORTS_PASSWORD; do
    file=${name}_FILE
    value=${!name:-}
    if [[ -z $value && -n ${!file:-} ]]; then
        value=$(<"${!file}")
    fi
    export "$name=$value"
done
if [[ -z ${OSMLEADS_SIDECAR_PASSWORD//[[:space:]]/} ]]; then
    echo "Error: OSMLEADS_SIDECAR_PASSWORD is not set; set it, or OSMLEADS_SIDECAR_PASSWORD_FILE." >&2
    exit 2
fi

# With a trap, bash lets the command under way finish.
trap 'exit 0' INT TERM
trap 'pg_ctl stop --silent --mode=fast 2>/dev/null || true' EXIT

if [[ ! -s $PGDATA/PG_VERSION ]]; then
    initdb --auth=peer --encoding=UTF8 --locale=C --lc-ctype=C.UTF-8 --no-instructions \
        --locale-provider=builtin --builtin-locale=C.UTF-8
fi
settings=--config-file=/opt/sidecar/postgresql.conf
pg_ctl start --silent --timeout=3600 --options="$settings --listen-addresses=''"
psql --quiet --no-psqlrc --set=ON_ERROR_STOP=1 --file=/opt/sidecar/logins.sql
pg_ctl stop --silent --mode=fast
exec postgres "$settings" "$@"
