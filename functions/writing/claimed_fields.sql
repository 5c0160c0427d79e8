with source_owned as (
    select classified.key as column_name
    from jsonb_each({{ function('field_provenance') }}(record, relationships)) as classified
    where {{ is_source_owned("classified.value ->> 'class'") }}
)

select coalesce(array_agg(sent.key order by sent.key collate "C"), '{}')
from jsonb_each(written) as sent
where sent.key not in (select source_owned.column_name from source_owned)
