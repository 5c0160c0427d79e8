with proposed as not materialized (
    select * from ({{ drafted_actions() }}) as drafts
    where holds = '{}'
)

select
    kind,
    proposed.noco_record_id,
    osm_type,
    osm_id,
    proposed.values_before,
    proposed.values_after,
    proposed.reasons || suspicious.reasons
    || case when proposed.follows_rejection then array[{{ words('follows_rejection') }}] end as reasons,
    case
        when suspicious.suspicion is not null
            then proposed.evidence_json
                || jsonb_strip_nulls(jsonb_build_object(
                    'needs_person', 'suspicious', 'suspicion', suspicious.suspicion, 'spread', suspicious.spread
                ))
        when proposed.follows_rejection then proposed.evidence_json || '{"needs_person": "follows_rejection"}'
        else proposed.evidence_json
    end as evidence_json,
    proposed.fingerprint
from proposed
left join {{ ref('suspicious_changes') }} as suspicious using (kind, osm_type, osm_id)
-- A lead that is gone is marked closed only where it is not deleted.
where
    kind <> 'refresh'
    or proposed.noco_record_id not in (
        select deletes.noco_record_id from proposed as deletes where deletes.kind = 'delete'
    )
