-- The whole names count, their distinctive words count, and so does one of those lying within the other.
select
    coalesce(
        0.4::float8 * {{ trigram_overlap('first_name', 'second_name') }}
        + 0.3::float8 * {{ trigram_overlap('first_core', 'second_core') }}
        + 0.3::float8 * bit_count(first_core & second_core) / least(bit_count(first_core), bit_count(second_core)),
        {{ trigram_overlap('first_name', 'second_name') }},
        0
    )
