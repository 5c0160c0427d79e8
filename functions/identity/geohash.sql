-- Seven characters, about 150 m: 18 bits of longitude between 17 of latitude.
with cell as (
    select
        least(floor((lon + 180) / 360 * 262144), 262143)::bigint as column_number,
        least(floor((lat + 90) / 180 * 131072), 131071)::bigint as row_number
    where lat is not null and lon is not null
),

interleaved as (
    select
        {% for bit in range(18) %}
            {{ '+' if not loop.first }} (((column_number >> {{ bit }}) & 1) << {{ 2 * bit }})
            + (((row_number >> {{ bit }}) & 1) << {{ 2 * bit + 1 }})
        {% endfor %}
        as bits
    from cell
    {{ computed_once() }}
)

select
    ''
    {% for place in range(6, -1, -1) %}
        || substr('0123456789bcdefghjkmnpqrstuvwxyz', ((bits >> {{ 5 * place }}) & 31)::integer + 1, 1)
    {% endfor %}
from interleaved
