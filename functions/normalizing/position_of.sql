{%- set degrees = '(-?[0-9]+(?:\\.[0-9]+)?)' -%}
-- Latitude and longitude, best source first: a link's pin, the scraper's record, the centre of the link's map.
declare
    link text collate "C" := left(maps_link, 2000);
    pair text[] collate "C";
    scraped jsonb;
    spot jsonb;
begin
    if strpos(link, '!3d') > 0 then
        link := split_part(link, '!3d', -1);
        pair := array[split_part(link, '!', 1), split_part(split_part(split_part(link, '!4d', 2), '!', 1), '?', 1)];
    elsif strpos(raw_json collate "C", '"lat') > 0 then
        scraped := {{ function('safe_jsonb') }}(raw_json);
        foreach spot in array array[
            scraped, scraped #> '{geocodes,main}', scraped #> '{geometry,location}', scraped -> 'location',
            scraped -> 'gps_coordinates', scraped -> 'coordinates', scraped -> 'center'
        ] loop
            -- "longtitude" is how a widespread Google Maps scraper spells it.
            pair := array[
                coalesce(spot ->> 'latitude', spot ->> 'lat'),
                coalesce(spot ->> 'longitude', spot ->> 'lng', spot ->> 'lon', spot ->> 'longtitude')
            ];
            exit when pair[1] is not null;
        end loop;
    end if;
    if pair[1] is null and link <> '' then
        pair := regexp_match(
            replace(replace(link, '%2C', ','), '%2c', ','),
            '(?:/@|[?&](?:q|query|ll|destination)=(?:loc:)?|/(?:place|search)/|^geo:){{ degrees }},(?:[ +]|%20)?{{ degrees }}'
        );
    end if;
    if octet_length(pair[1]) + octet_length(pair[2]) < 60 and pair[1] || ' ' || pair[2] ~ '^-?[0-9]+\.?[0-9]* -?[0-9]+\.?[0-9]*$' then
        -- 0, 0 is what a failed geocoder leaves.
        if abs(pair[1]::float8) <= 90 and abs(pair[2]::float8) <= 180 and pair::float8[] <> '{0,0}' then
            return pair::float8[];
        end if;
    end if;
    return null;
end
