-- Branches share name and site, and `rival_reason` takes none for another that is known to be over 150 m away.
with cells as (
    select
        {{ function('place_cell') }}((keys ->> 'lat')::float8 + north, (keys ->> 'lon')::float8 + east) as cell
    from unnest(array[-0.002, 0.002]) as north
    cross join unnest(array[-0.009, 0.009]) as east
    union
    select {{ function('place_cell') }}(null, null) as cell
)

select
    case
        when is_chain and keys ->> 'lat' is not null and keys ->> 'lon' is not null
            then array(select word || ' in ' || cells.cell from unnest(words) as word cross join cells)
                || array_remove(array[keys ->> 'osm_ref'], null)
        else words
    end
from {{ function('lookup_keys') }}(keys) as words
