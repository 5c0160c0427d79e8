-- What the served review takes back, and looks rows up by.
-- depends: 0011_samples_and_search

create index on ledger.action_decision (action_id, id) where decision = 'withdrawn';

-- The rivals that an accepted candidate took off a region's list. Taking its answer back lists them again.
create table ledger.settled_rival (
    winner_id bigint not null references ledger.adoption_candidate (id),
    candidate_id bigint not null references ledger.adoption_candidate (id),
    region_id text not null,
    primary key (winner_id, candidate_id, region_id)
);
call ledger.keep_history('settled_rival');

-- The plan that has taken this one's place, however many came between; null while it is current.
create function ledger.successor(of_plan bigint) returns bigint
language sql stable parallel safe
return (
    select max(later.id) from ledger.plan
    inner join ledger.plan as later using (region_id, kind)
    where plan.id = of_plan and plan.superseded_by_plan_id is not null
        and later.undoes_plan_id is not distinct from plan.undoes_plan_id
);

create index on ledger.adoption_candidate (reviewed_at) where reviewed_at is not null;
create index on raw.osm_object (lat, lon);
