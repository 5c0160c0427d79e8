{%- set degrees = '(-?[0-9]+(?:\\.[0-9]+)?)' -%}
-- Latitude and longitude, best source first: a link's pin, the scraper's record, the centre of the link's map.
declare
    link text collate "C" := case when octet_length(maps_link) > 2000 then left(maps_link, 2000) else maps_link end;
    lat text collate "C";
    lon text collate "C";
    pair text[] collate "C";
    scraped jsonb;
begin
    if strpos(link, '!3d') > 0 then
        link := split_part(link, '!3d', -1);
        lat := split_part(link, '!', 1);
        lon := split_part(split_part(split_part(link, '!4d', 2), '!', 1), '?', 1);
    elsif strpos(raw_json collate "C", '"lat') > 0 and {{ function('is_readable_json') }}(raw_json) then
        scraped := raw_json::jsonb;
        scraped := case
            when scraped -> 'latitude' <> 'null' or scraped -> 'lat' <> 'null' then scraped
            {%- for spot in ['geocodes,main', 'geometry,location', 'location', 'gps_coordinates', 'coordinates', 'center'] %}
            when coalesce(scraped #>> '{ {{ spot }},latitude}', scraped #>> '{ {{ spot }},lat}') is not null
                then scraped #> '{ {{ spot }} }'
            {%- endfor %}
        end;
        lat := coalesce(scraped ->> 'latitude', scraped ->> 'lat');
        -- "longtitude" is how a widespread Google Maps scraper spells it.
        lon := coalesce(scraped ->> 'longitude', scraped ->> 'lng', scraped ->> 'lon', scraped ->> 'longtitude');
    end if;
    if lat is null and link <> '' then
        pair := regexp_match(
            replace(replace(link, '%2C', ','), '%2c', ','),
            '(?:/@|[?&](?:q|query|ll|destination)=(?:loc:)?|/(?:place|search)/|^geo:){{ degrees }},(?:[ +]|%20)?{{ degrees }}'
        );
        lat := pair[1];
        lon := pair[2];
    end if;
    if octet_length(lat) + octet_length(lon) < 60 and lat || ' ' || lon ~ '^-?[0-9]+\.?[0-9]* -?[0-9]+\.?[0-9]*$' then
        -- 0, 0 is what a failed geocoder leaves.
        return case
            when abs(lat::float8) <= 90 and abs(lon::float8) <= 180 then nullif(array[lat::float8, lon::float8], '{0,0}')
        end;
    end if;
    return null;
end
