{{ kept(['word'], rebuilt_by=['int_objects_profiled']) }}

with words as materialized (
    select
        {{ hashed_words('objects.core_words') }} as word,
        {{ area_cell('objects') }} as area
    from {{ ref('int_objects_profiled') }} as objects
),

counted as (
    select int8xor(word, area) as word, true as is_local, count(*) as bearers
    from words
    where area is not null
    group by int8xor(word, area)
    union all
    -- A village has one bank, and the word is common all the same. So the region counts too, scaled down to a town.
    select
        word,
        false as is_local,
        count(*) * 5000 / (select greatest(count(*), 5000) from {{ ref('int_objects_profiled') }}) as bearers
    from words
    group by word
)

-- In steps, so that one more shop in town does not change every score.
select word, is_local, 1 - least(floor(ln(bearers + 0.5::float8) / ln(2::float8)), 8) / 8 as rarity
from counted
where bearers > 1
