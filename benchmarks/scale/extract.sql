-- An extract as OPL text, in file order. Each business stands on a plot with $nodes nodes and $ways ways.

with plot as materialized (
    select
        n,
        osm_type_of(n) as osm_type,
        lat,
        lon,
        case when is_mapped(n, $month) then (
            select string_agg(key || '=' || replace(replace(value, ' ', '%20%'), ',', '%2c%'), ',')
            from tags(n, $month), jsonb_each_text(tags)
        ) end as tags,
        ' v' || 1 + ($month >= changes_in(n))::integer as version,
        ' t' || to_char(timestamp '2015-01-01' + below(300000000, n, 70) * interval '1 s', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')
            as stamp
    from generate_series(1::bigint, ($objects * (1 + 0.003 * ($month - 1)))::bigint) as n
    cross join lateral business(n, $month)
    where n % $parts = $part
)

select (
    select string_agg(
        'n' || n * 5000 + k || version || stamp || ' T'
        || case
            when k = 0 and osm_type = 'node' then tags
            when k = 40 then 'natural=tree'
            when k = 41 then 'amenity=bench,backrest=yes'
            else ''
        end
        || ' x' || ((lon * 1e7)::integer + k / 2 * 300 + below(200, n * 100 + k, 71)) || 'e-7'
        || ' y' || ((lat * 1e7)::integer + (k + 1) / 2 % 2 * 900 + below(200, n * 100 + k, 72)) || 'e-7' || E'\n',
        ''
    )
    from generate_series((tags is null and osm_type = 'node')::integer, $nodes - 1) as k
)
from plot
union all
select (
    select string_agg(
        'w' || n * 500 + k || version || stamp || ' T'
        || case
            when k = 0 and osm_type = 'way' then 'building=yes,' || tags
            when k % 4 = 3 then 'highway=residential,surface=asphalt,name=' || word(below(4000, n + k, 73)) || 'weg'
            when k % 4 = 2 then 'building=house,addr:housenumber=' || k
            else 'building=yes'
        end
        || format(' Nn%1$$s,n%2$$s,n%3$$s,n%4$$s,n%1$$s', corner, corner + 1, corner + 2, corner + 3) || E'\n',
        ''
    )
    from generate_series(0, $ways - 1) as k
    cross join lateral (select n * 5000 + k * 6 + 1 as corner) as corners
)
from plot
where tags is not null or osm_type <> 'way'
union all
select
    'r' || n * 5 || version || stamp || ' Ttype=multipolygon,' || tags
    || ' Mw' || n * 500 || E'@outer\n'
from plot
where tags is not null and osm_type = 'relation'
