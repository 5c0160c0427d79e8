select markers.column_name, claim
from {{ ref('workflow_markers') }} as markers
cross join lateral regexp_split_to_table(markers.claims, '\s+') as claim
where markers.claims <> 'all' and claim not in (select owners.column_name from {{ ref('field_ownership') }} as owners)
