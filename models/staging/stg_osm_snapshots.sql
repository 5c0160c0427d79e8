-- Failed, partial and out-of-order snapshots end here: they can neither count nor reset an absence.
select
    id as snapshot_id,
    region_id,
    data_time,
    watch_seq,
    extract_metadata_json ? 'is_misdated' as is_misdated
from {{ source('ledger', 'source_snapshot') }}
where is_in_sequence
