with sent as materialized ({% include 'sent.sql' %})

select id, intent, checked, differing_fields(values_after, checked) as to_change,
    differing_fields(values_after, record) as lacking, differing_fields(checked, record) as changed
from sent
