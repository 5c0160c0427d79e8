select coalesce(array_agg(field order by field collate "C"), '{}')
from jsonb_object_keys(written) as field
where not {{ is_source_owned("relationships -> 'provenance' -> field ->> 'class'") }}
