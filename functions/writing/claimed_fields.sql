select array(
    select field
    from {{ function('field_provenance') }}(record, relationships) as provenance, jsonb_object_keys(written) as field
    where (provenance -> field ->> 'class' in ('unchanged_source_owned', 'proven_source_refresh')) is not true
    order by field collate "C"
)
