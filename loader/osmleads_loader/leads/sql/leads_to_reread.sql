{% import 'conditions.jinja' as when with context -%}
select array(
    select id from lead_before where not {{ when.names_osm('lead_before') }}
    union
    select noco_record_id from ledger.noco_lead_mapping as mapping
    inner join raw.lead on mapping.noco_record_id = lead.id
    where mapping.id > :mapping and not {{ when.names_osm('lead') }}
    union
    select action.noco_record_id from ledger.write_journal as later
    inner join ledger.action on later.action_id = action.id and action.kind = 'refresh'
    where later.id > :journal and exists (
        select from ledger.write_journal where action_id = later.action_id and id <= :journal
    )
)
