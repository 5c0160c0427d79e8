-- The roles that were granted the leads and the ledger, or are named, and cannot read all of the schema yet.
select quote_ident(rolname) as role -- noqa: RF04
from pg_roles
where (
    rolname = :also or (
        oid in (select grantee from pg_class, aclexplode(relacl) where pg_class.oid = 'raw.lead'::regclass)
        and has_table_privilege(oid, 'raw.lead', 'select') and has_table_privilege(oid, 'ledger.action', 'select')
    )
) and (
    not has_schema_privilege(oid, :schema, 'usage') or exists (
        select from pg_class
        where relnamespace = :schema::regnamespace and relkind in ('r', 'v')
            and not has_table_privilege(pg_roles.oid, pg_class.oid, 'select')
    )
)
