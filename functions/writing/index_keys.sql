with placed as materialized (
    select
        {{ function('lookup_keys') }}(keys) as words,
        {{ function('place_cell') }}((keys ->> 'lat')::float8, (keys ->> 'lon')::float8) as cell
)

select words || array(select word || ' in ' || cell from unnest(words) as word)
from placed
