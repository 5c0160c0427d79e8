{{ kept(['known_id'], follows=['int_businesses_known']) }}

with known as not materialized (
    select * from {{ touched(ref('int_businesses_known')) }} as known
)

{{ business_blocks('known', 'known_id', metres=100) }}
