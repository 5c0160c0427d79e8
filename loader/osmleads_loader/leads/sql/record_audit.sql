{% import 'conditions.jinja' as when with context -%}
with of_interest as not materialized (
    select * from audit_entry as staged
    where
        exists (select from raw.lead where id = staged.noco_record_id and {{ when.names_osm('lead') }})
        or {{ when.has_history('staged.noco_record_id') }}
)

insert into ledger.lead_change (
    noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values, changed_by, changed_at, audit_id
)
{% with entries = 'of_interest' %}{% include 'unexplained_entries.sql' %}{% endwith %}
