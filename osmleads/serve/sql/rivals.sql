-- The other candidates for a lead or an object that are listed, or that this one has settled.
select id from ledger.stored_candidate as rival
where
    (noco_record_id = :noco_record_id or (candidate_osm_id = :osm_id and candidate_osm_type = :osm_type))
    and id <> :id
    and (
        exists (select from ledger.listed_candidate where candidate_id = rival.id)
        or exists (select from ledger.settled_rival where winner_id = :id and candidate_id = rival.id)
    )
order by is_suggested desc, confidence desc, id asc limit :limit
