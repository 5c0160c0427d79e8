-- Copies a model to its table in the ledger. `stamp` may name a column that takes the time of the change.
-- Unchanged rows are left out before the insert, since a conflict would lock and so rewrite them.
{% set key_columns = key | join(', ') %}
{% set built_values = 'built.' ~ values | join(', built.') %}
{% set written_columns = (values + [stamp] if stamp else values) | join(', ') %}
{% set now = ', now()' if stamp else '' %}
insert into ledger.osm_{{ model }} ({{ key_columns }}, {{ written_columns }})
select {{ key_columns }}, {{ built_values ~ now }}
from {{ schema }}.{{ model }} as built
left join (select * from ledger.osm_{{ model }} where region_id = :region) as known using ({{ key_columns }})
where ({{ built_values }}) is distinct from (known.{{ values | join(', known.') }})
on conflict ({{ key_columns }}) do update
set ({{ written_columns }}) = (excluded.{{ values | join(', excluded.') ~ now }})
