-- The rows with ids from $first to $last.

insert into $table (
    id, created_at, created_by, nc_order, job_id, country, country_name, country_code, job_status, osm_type, osm_id,
    osm_url, name, category, subcategory, website, phone, email, address, raw_tags_json, source_bbox_json, scraped_at,
    lead_created_at, lead_updated_at, query_name, source, place_id, cid, maps_link, all_subcategories, categories_json,
    complete_address_json, review_count, review_rating, business_status, raw_json, city, area, state_region, postcode,
    lead_country, foursquare_id, query_display_name, selector_id, industry_slug, "Email_Found", "Enriched_Saas",
    "Blocked", website_enrichment_status, website_last_checked_at
)
select
    id, made_at, '$scraper', id, left(md5((n / 500)::text), 20), country_name, country_name, lower(country), 'completed',
    case when is_scraped and dirt <> 1 then osm_type_of(n) end,
    case when is_scraped and dirt <> 1 then osm_id_of(n) || case dirt when 2 then '.0' else '' end end,
    case when is_scraped and dirt <> 3 then 'https://www.openstreetmap.org/' || osm_type_of(n) || '/' || osm_id_of(n) end,
    case
        when is_scraped then name
        when kind = 'misspelt' then overlay(name placing '' from length(name) - 2 for 1)
        when dirt < 10 then upper(name)
        when dirt < 20 then name || ' GmbH'
        else name
    end,
    category,
    case when is_scraped then coalesce(brand, '') else label end,
    case
        when is_scraped then coalesce(tags ->> 'website', '')
        when dirt = 4 then 'n/a'
        when draw(n, 42) < 0.7 then 'http://' || host || case when dirt < 50 then '/?utm_source=maps' else '/' end
    end,
    case
        when is_scraped then coalesce(tags ->> 'phone', '')
        when dirt < 85 then '0' || left(phone, 3) || ' ' || substr(phone, 4)
    end,
    case when work < 10 then 'info@mail' || n || '.example' when is_scraped then '' end,
    case
        when is_scraped then concat_ws(
            ', ', nullif(concat_ws(' ', tags ->> 'addr:housenumber', tags ->> 'addr:street'), ''),
            tags ->> 'addr:city', tags ->> 'addr:postcode'
        )
        else replace(street, 'straße', 'str.') || ' ' || number || ', ' || postcode || ' ' || city
    end,
    case when is_scraped then left(tags::text, case dirt when 5 then 40 else 10000 end) end,
    case when is_scraped then '{"south":47.27,"west":5.87,"north":55.06,"east":15.04}' end,
    made_at, made_at, made_at, category,
    case when is_scraped then 'OSM' when dirt % 5 = 0 then 'Foursquare' else 'Google Maps' end,
    case when is_on_maps then 'ChIJ' || left(md5(id::text), 23) end,
    case when is_on_maps then (n * 982451653)::text end,
    case when is_on_maps then 'https://maps.example/?cid=' || n * 982451653 end,
    case when is_scraped then '' else label end,
    case when not is_scraped then '["' || label || '"]' end,
    case when not is_scraped then
        '{"street":"' || street || ' ' || number || '","city":"' || city || '","postal_code":"' || postcode || '"}'
    end,
    case when not is_scraped then below(400, id, 62) end,
    case when not is_scraped then (25 + below(26, id, 63)) * 0.1 end,
    case when is_scraped then '' else 'OPERATIONAL' end,
    case when is_on_maps then
        '{"title":"' || name || '","latitude":' || round(lat::numeric + 0.0001, 6) || ',"longitude":'
        || round(lon::numeric, 6) || ',"open_hours":{"Monday":["9-18"]},"timezone":"Europe/Berlin"}'
    end,
    case when is_scraped then coalesce(tags ->> 'addr:city', '') else city end,
    '', '',
    case when is_scraped then coalesce(tags ->> 'addr:postcode', '') else postcode end,
    case when is_scraped then '' else country end,
    case when not is_scraped and not is_on_maps then left(md5(id::text), 24) end,
    label, category, category,
    work < 10, work < 4, work = 10,
    case when work between 8 and 14 then 'not_found' end,
    case when work between 8 and 14 then made_at + interval '9 days' end
from (
    select
        *,
        kind = 'scraped' as is_scraped,
        kind <> 'scraped' and below(100, id, 60) % 5 <> 0 as is_on_maps,
        below(100, id, 60) as dirt,
        below(100, id, 61) as work,
        timestamp '2025-03-01' + id / 50 * interval '1 second' as made_at
    from answer
    where id between $first and $last
    order by id
    offset 0
) as lead
cross join lateral business(n, -9)
left join lateral (select * from tags(n, -9) where is_scraped offset 0) as scraped on true;
