update ledger.duplicate_link set ended_at = now(), ended_reason = 'lapsed'
where id in (
    select link.id
    from ledger.duplicate_link as link
    inner join {{ schema }}.region_leads using (noco_record_id)
    where link.ended_at is null
    except
    select link_id from {{ schema }}.lead_duplicates
)
