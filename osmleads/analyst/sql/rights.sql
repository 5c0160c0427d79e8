-- What the current role may do to the tables that plans read and build.
select
    current_user::text as role,
    has_database_privilege(current_database(), 'create') as may_build,
    count(*) filter (where nspname in ('raw', 'ledger')) as tables,
    min(nspname || '.' || relname) filter (
        where has_table_privilege(class.oid, 'delete, truncate')
            or has_any_column_privilege(class.oid, 'insert, update')
            or has_schema_privilege(namespace.oid, 'create')
            or pg_has_role(relowner, 'member')
    ) as writable,
    min(nspname || '.' || relname) filter (
        where nspname in ('raw', 'ledger')
            and not (
                has_schema_privilege(namespace.oid, 'usage') and has_table_privilege(class.oid, 'select')
            )
    ) as unreadable
from pg_class as class
inner join pg_namespace as namespace on namespace.oid = relnamespace
where relkind in ('r', 'v') and (nspname in ('raw', 'ledger') or starts_with(nspname, :prefix))
