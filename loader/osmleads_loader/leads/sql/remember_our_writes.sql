{% import 'conditions.jinja' as when with context -%}
-- What we wrote to a column that has gone since is what the lead last held there. Without a version, it is read again.
insert into raw.lead ({{ columns }})
select {{ when.listed('lead_before') }}, null as row_version, :snapshot as loaded_in
from lead_before
where __nc_deleted is not true
on conflict (id) do update set ({{ columns }}) = ({{ when.listed('excluded') }}, null, excluded.loaded_in)
