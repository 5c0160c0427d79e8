-- One row for each business among the matching lines and the wanted ids. An object stands for its lead.
with named as (
    select * from unnest(:osm_type::text[], :id::bigint[], :is_exact::boolean[], :place::integer[])
        as line (osm_type, id, is_exact, place)
    union all
    select null, :number, true, -2
    where exists (select from raw.lead where id = :number)
        or exists (select from ledger.noco_lead_mapping where noco_record_id = :number)
    union all
    select osm_type, osm_id, true, -1 from raw.osm_object
    where osm_id = :named_id and osm_type = coalesce(:named_type, osm_type)
    union all
    select null, noco_record_id, true, -1 from {{ shared }}.normalized_leads
    where osm_id = :named_id and osm_type = coalesce(:named_type, osm_type)
),

owned as (
    select
        *,
        case when osm_type is null then id else coalesce(
            (
                select noco_record_id from ledger.noco_lead_mapping
                where active and osm_type = named.osm_type and osm_id = named.id
            ),
            (
                select max(noco_record_id) from ledger.noco_lead_mapping
                where not active and osm_type = named.osm_type and osm_id = named.id
                    and ended_reason in ('deleted', 'lead_removed', 'remapped')
            )
        ) end as lead_id
    from named
),

businesses as (
    select
        lead_id, bool_or(is_exact) as is_exact, min(place) as place,
        case when lead_id is null then osm_type end as lone_type,
        case when lead_id is null then id end as lone_id
    from owned
    group by lead_id, lone_type, lone_id
),

described as (
    select
        businesses.*, lead.name, lead.address, lead.city, lead.phone, lead.website, lead.email, lead.source,
        coalesce(lone_type, mapping.osm_type) as osm_type,
        coalesce(lone_id, mapping.osm_id) as osm_id,
        case
            when lead_id is null then 'no_lead'
            -- What we wrote since the table was copied is newer than the copy.
            when mapping.ended_reason = 'deleted' and mapping.ended_at > copied.taken_at then 'gone'
            when mapping.active and mapping.first_mapped_at > copied.taken_at and lead.id is null then 'mapped'
            when lead.id is null then 'gone'
            when lead.__nc_deleted then 'trashed'
            when mapping.active then 'mapped'
            else 'unmapped'
        end as state
    from businesses
    cross join (select max(taken_at) as taken_at from raw.lead_snapshot) as copied
    left join raw.lead on businesses.lead_id = lead.id
    left join lateral (
        select * from ledger.noco_lead_mapping
        where
            noco_record_id = lead_id
            and (active or lead.id is null or ended_reason = 'deleted' and ended_at > copied.taken_at)
        order by id desc limit 1
    ) as mapping on true
)

select
    coalesce(lead_id::text, osm_type || '/' || osm_id) as subject,
    lead_id as noco_record_id, osm_type, osm_id, state, is_exact, source,
    {% for field in ['name', 'address', 'city', 'phone', 'website', 'email'] %}
    left(coalesce(nullif(described.{{ field }}, ''), seen.fields ->> '{{ field }}'), 500) as {{ field }},
    {% endfor %}
    array(
        select distinct region_id from raw.osm_object
        where osm_id = described.osm_id and osm_type = described.osm_type order by region_id
    ) as regions,
    (
        select bool_or(last_seen_at is null) from raw.osm_span
        where osm_id = described.osm_id and osm_type = described.osm_type
    ) as is_on_map
from described
left join lateral (
    select {{ shared }}.source_values(newest.tags, null) as fields
    from (
        select tags from raw.osm_object
        where osm_id = described.osm_id and osm_type = described.osm_type order by first_seen_at desc limit 1
    ) as newest
    offset 0  -- noqa: AM09
) as seen on true
order by place asc, state in ('trashed', 'gone') asc, lead_id asc, osm_type asc, osm_id asc
limit :limit
