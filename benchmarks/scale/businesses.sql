-- Every business is a function of its number and the seed, so that any row can be made alone and checked later.
-- Numbers up to $objects are in the region's first extract, and those up to $home are in its country.

create function draw(n bigint, salt integer) returns float8 language sql immutable parallel safe
return (hashint8extended(n, $seed * 1000 + salt) & 1073741823) / 1073741824::float8;

create function below(bound integer, n bigint, salt integer) returns integer language sql immutable parallel safe
return (hashint8extended(n, $seed * 1000 + salt) & 1073741823) % bound;

-- Low values are far more common than high ones, as with names and the sizes of towns.
create function skewed(bound integer, n bigint, salt integer) returns integer language sql immutable parallel safe
return floor(bound * draw(n, salt) * draw(n, salt + 1) * draw(n, salt + 2));

-- One of 64,000 words.
create function word(k bigint) returns text language sql immutable parallel safe
return ('{Al,Bern,Bra,Dor,Eich,Fal,Frei,Gold,Grün,Hag,Hart,Hoch,Ill,Jas,Kal,Kron,Lang,Lind,Mar,Mühl,Neu,Nor,Ober,Pal,
          Quer,Rei,Ros,Sand,Schön,Stein,Tal,Trau,Ul,Vog,Wald,Wes,Win,Zell,Zim,Ost}'::text[])[1 + k % 40]
    || ('{"",en,er,el,a,i,o,ing,ers,ach,an,ar,es,in,on,um,ol,ig,au,ei,ul,im,ot,ek,ad,us,or,il,am,et,
          ib,og,un,af,ez,ap,uk,isch,ow,end}'::text[])[1 + (k / 40 + k * 7) % 40]
    || ('{bach,berg,mann,feld,hof,stein,dorf,meier,ler,ner,hausen,burg,heim,brand,kamp,rath,witz,ski,ini,etti,
          holz,tal,brück,huber,sen,wald,beck,hardt,rich,loh,stedt,bauer,ke,ow,rode,furt,horst,egg,lein,schmidt}'
          ::text[])[1 + (k / 1600 + k * 11 + k / 40 * 3) % 40];

-- 1% of the businesses change their phone each month, and 0.3% close. The old scraper ran ten months before month 1.
create function changes_in(n bigint) returns integer language sql immutable parallel safe
return below(100, n, 1) - 8;

create function is_mapped(n bigint, month integer) returns boolean language sql immutable parallel safe
return n <= $objects * (1 + 0.003 * (month - 1)) and month < 2 + below(333, n, 2);

create function osm_type_of(n bigint) returns text language sql immutable parallel safe
return case when draw(n, 3) < 0.7 then 'node' when draw(n, 3) < 0.99 then 'way' else 'relation' end;

create function osm_id_of(n bigint) returns bigint language sql immutable parallel safe
return n * case osm_type_of(n) when 'node' then 5000 when 'way' then 500 else 5 end;

create function business(n bigint, month integer) returns table (
    country text, country_name text, tag_key text, category text, label text, name text, brand text, street text,
    number integer, city text, postcode text, dial text, phone text, host text, lat float8, lon float8
) language sql immutable parallel safe
begin atomic
    select
        ('{DE,AT,CH,FR,IT,ES,NL,PL,GB,US,BR}'::text[])[land],
        ('{Germany,Austria,Switzerland,France,Italy,Spain,Netherlands,Poland,United Kingdom,United States,Brazil}'
            ::text[])[land],
        ('{amenity,amenity,amenity,amenity,amenity,amenity,tourism,tourism,shop,shop,shop,shop,shop,shop,amenity,amenity,
           office,office,craft,leisure}'::text[])[trade],
        ('{restaurant,restaurant,cafe,bar,pub,fast_food,hotel,guest_house,bakery,hairdresser,supermarket,clothes,florist,
           car_repair,dentist,pharmacy,lawyer,insurance,carpenter,fitness_centre}'::text[])[trade],
        label,
        case
            when chain is not null then word(chain * 97 + 5)
            when style < 40 then label || ' ' || owner
            when style < 60 then owner || ' ' || word(skewed(64000, n, 30))
            when style < 75 then owner || ' & ' || word(skewed(64000, n, 30)) || ' ' || label
            when style < 85 then label || ' am ' || word(road)
            else owner
        end,
        word(chain * 97 + 5),
        word(road) || ('{straße,straße,weg," Straße",platz,gasse," Allee",ring}'::text[])[1 + road % 8],
        number,
        word(town * 37 + 11),
        (10000 + town * 17 % 89000 + road % 9)::text,
        ('{49,43,41,33,39,34,31,48,44,1,55}'::text[])[land],
        case
            when month >= changes_in(n) then (402000000 + n * 7919 % 7999993)::text
            when chain % 4 = 0 then (800000000 + chain)::text
            -- A switchboard that neighbours share.
            when draw(n, 33) < 0.02 then (700000000 + town * 10 + road % 10)::text
            else (300000000 + n * 7919 % 99999989)::text
        end,
        case
            when chain is not null then 'www.' || translate(lower(word(chain * 97 + 5)), 'öü', 'ou') || '.com'
            when draw(n, 34) < 0.06 then 'www.facebook.com/page' || n
            else 'www.' || translate(lower(owner), 'öü', 'ou') || '-' || to_hex(n) || '.com'
        end,
        47.5 + 7 * draw(town, 35) + 0.06 * draw(town * 100000 + road, 36) + number * 0.00008,
        6.5 + 8 * draw(town, 37) + 0.09 * draw(town * 100000 + road, 38) + 0.0002 * draw(n, 39)
    from (
        select
            *,
            ('{Restaurant,Gasthaus,Café,Bar,Kneipe,Imbiss,Hotel,Pension,Bäckerei,Salon,Markt,Mode,Blumen,Autohaus,
               Zahnarzt,Apotheke,Kanzlei,Versicherung,Tischlerei,Studio}'::text[])[trade] as label
        from (
            select *, 1 + below(20, coalesce(-chain, n), 10) as trade
            from (
                select
                    case when n <= $home then 1 else 2 + below(10, n / 500, 11) end as land,
                    case when draw(n, 12) < 0.08 then 1 + skewed(600, n, 13) end as chain,
                    skewed(greatest($objects / 40, 50), n, 16)::bigint as town,
                    skewed(4000, n, 19)::bigint as road,
                    1 + below(120, n, 22) as number,
                    word(skewed(64000, n, 23)) as owner,
                    below(100, n, 26) as style
                offset 0
            ) as drawn
            offset 0
        ) as traded
    ) as labelled
    offset 0;
end;

create function tags(n bigint, month integer) returns table (tags jsonb) language sql stable parallel safe
begin atomic
    select jsonb_strip_nulls(jsonb_build_object(
        tag_key, category,
        'name', name,
        'brand', brand,
        'addr:street', case when draw(n, 40) < 0.75 then street end,
        'addr:housenumber', case when draw(n, 40) < 0.72 then number::text end,
        'addr:city', case when draw(n, 40) < 0.68 then city end,
        'addr:postcode', case when draw(n, 40) < 0.70 then postcode end,
        'phone', case when draw(n, 41) < 0.55 or month >= changes_in(n) then '+' || dial || ' ' || phone end,
        'website', case when draw(n, 42) < 0.55 then 'https://' || host end,
        'opening_hours', case when draw(n, 43) < 0.5 then 'Mo-Fr 09:00-18:00; Sa 10:00-14:00' end,
        'wheelchair', case when draw(n, 44) < 0.3 then 'limited' end
    ))
    from business(n, month)
    offset 0;
end;

-- The right answers: which business each lead is, and how it came into the table.
create table answer as
with mapped as (
    select n, kind
    from generate_series(1::bigint, $objects) as n
    cross join lateral unnest(case
        when draw(n, 50) < 0.50 then '{scraped}'
        when draw(n, 50) < 0.52 then '{scraped,scraped}'
        when draw(n, 50) < 0.55 then '{scraped,listed}'
        when draw(n, 50) < 0.74 then '{listed}'
        when draw(n, 50) < 0.80 then '{misspelt}'
    end::text[]) as kind
),

home_leads as (
    select * from mapped
    union all
    -- Businesses that only a directory knows.
    select $home - place, case when draw($home - place, 50) < 0.8 then 'listed' else 'misspelt' end
    from generate_series(0, 2 * $objects - (select count(*) from mapped) - 1) as place
),

all_leads as (
    select * from home_leads
    union all
    select n, case when draw(n / 500, 51) < 0.5 then 'scraped' else 'listed' end
    from generate_series($home + 1::bigint, $home + $rows - 2 * $objects) as n
)

-- Scrapers add rows a job at a time, so a country's leads lie in runs all over the table.
select row_number() over (order by draw(n / 500, 52), n, kind) as id, n, kind from all_leads;

create index on answer (id);
analyze answer;
