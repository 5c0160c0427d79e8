{%- set neighbours = seed_lookup('category_neighbours', "category_group || ' ' || neighbour") -%}
select
    coalesce(
        first_group <> second_group
        and first_group <> ''
        and second_group <> ''
        and not {{ neighbours }} ? (first_group || ' ' || second_group)
        and not {{ neighbours }} ? (second_group || ' ' || first_group),
        false
    )
