insert into ledger.lead_change (
    noco_table_id, noco_record_id, origin, changed_fields, old_values, new_values, changed_by, changed_at, audit_id
)
{% with entries = 'audit_entry' %}{% include 'unexplained_entries.sql' %}{% endwith %}
