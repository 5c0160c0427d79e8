create table {{ downstream }} (
    id serial primary key,
    source_id text,
    domain text,
    email text,
    website text,
    imported boolean not null default false
);
grant select on {{ leads }}, {{ downstream }}, nc_comments, nc_audit_v2
    to {{ read_role }};
grant select (id, email) on nc_users_v2 to {{ read_role }};
grant select (id, base_id, title, table_name) on nc_models_v2 to {{ read_role }};
