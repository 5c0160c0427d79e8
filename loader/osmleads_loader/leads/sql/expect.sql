create temp table expectation as ({% include expected ~ '.sql' %});
delete from lead_before where id in (select id from expectation where record is not null);
insert into lead_before
select lead.*
from expectation, jsonb_populate_record(null::raw.lead, record || jsonb_build_object('id', id, 'loaded_in', 0)) as lead
where record is not null;
drop table expectation
