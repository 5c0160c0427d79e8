select
    country,
    count(*) as leads,
    count(*) filter (where is_osm_source) as osm_leads,
    extract(
        year from min(made_at) filter (where is_osm_source and made_at between '2000-01-01' and '3000-01-01')
    )::integer as oldest_year
from (
    -- A row that was imported from a file is younger than what it holds.
    select known.country, known.is_osm_source, least(known.created_at, stored.scraped_at) as made_at
    from {{ shared }}.normalized_leads as known
    inner join raw.lead as stored on known.noco_record_id = stored.id
    where not known.is_trashed
) as leads
group by country
