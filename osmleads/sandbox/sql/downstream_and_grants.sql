create table {{ downstream }} (
    id serial primary key,
    source_id text,
    domain text,
    email text,
    website text,
    imported boolean not null default false
);
grant select on {{ leads }}, {{ downstream }} to {{ read_role }};
