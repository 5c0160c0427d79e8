-- Records a decision on an object, unless the same one stands.
insert into ledger.eligibility_decision
(profile_id, profile_version, osm_type, osm_id, compared_hash, decision, decided_by, reason)
select :profile, :version, :type::text, :id,
    :hash, :decision, :by, :reason
where array[:hash, :decision]::text[] is distinct from (
    select array[compared_hash, decision] from ledger.eligibility_decision
    where (osm_type, osm_id, profile_id) = (:type, :id, :profile) order by id desc limit 1
)
