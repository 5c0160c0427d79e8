-- A statement that fails must not take its password into the log.
set log_min_error_statement = panic;
\getenv owner_password OSMLEADS_SIDECAR_PASSWORD
\getenv reports_password OSMLEADS_REPORTS_PASSWORD

-- osmleads trims its secrets too. Without a password, a role cannot log in.
select
    format('create role %I login', name) as creation
from unnest(array['osmleads_owner', 'osmleads_reports']) as name
where to_regrole(name) is null \gexec
select format('alter role %I password %L', name, nullif(btrim(password, E' \t\r\n'), ''))
from (values ('osmleads_owner', :'owner_password'), ('osmleads_reports', :'reports_password'))
    as login (name, password) \gexec
alter role osmleads_reports set default_transaction_read_only = on;

select 'create database osmleads owner osmleads_owner'
where not exists (select from pg_database where datname = 'osmleads') \gexec
revoke temporary on database osmleads from public;
