{{ kept(['countries']) }}

with region as (
    select
        {{ region_countries() }} as countries,
        exists(
            select from {{ source('raw', 'region_setting') }}
            where region_id = {{ this_region() }} and countries <> '{}'
        ) as is_configured,
        exists(
            select from {{ ref('stg_osm_snapshots') }}
            where region_id = {{ this_region() }} and has_placed_objects
        ) as has_placed_objects
)

select
    countries,
    -- Geofabrik's index calls Singapore Malaysia. It serves only until a load has looked for boundaries.
    case
        when cardinality(countries) = 1 and (is_configured or not has_placed_objects) then countries[1]
    end as only_country
from region
