-- What the region's last plan left to review in a profile, each with any decision made since.
select
    osm_type || '/' || osm_id as object,
    profile_id,
    profile_version,
    coalesce(tags ->> 'name', tags ->> 'brand') as name,
    rule_evidence_json ->> 'reason' as reason,
    rule_evidence_json ->> 'rule' as rule,
    rule_evidence_json ->> 'tag' as tag,
    (
        select case when compared_hash = rule_evidence_json ->> 'compared_hash' then decision end
        from ledger.eligibility_decision as decisions
        where (decisions.osm_id, decisions.osm_type, decisions.profile_id)
            = (eligibility.osm_id, eligibility.osm_type, eligibility.profile_id)
        order by id desc limit 1
    ) as decision
from ledger.osm_profile_eligibility as eligibility
inner join ledger.osm_source_presence using (region_id, osm_type, osm_id)
inner join ledger.osm_source_object using (osm_type, osm_id)
cross join jsonb_extract_path(source_payload_json, 'tags') as tags
where (region_id, profile_id, profile_version) = (:region, :profile, :version)
    and eligibility_state = 'pending_review' and source_presence_state = 'present'
order by osm_type collate "C", osm_id
