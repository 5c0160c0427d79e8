{%- set keys = business_key_literals() | join(', ') -%}
select array(
    select btrim(members.category)
    from unnest(array[{{ keys }}]) with ordinality as keys (tag_key, key_number)
    cross join lateral string_to_table({{ business_value('keys.tag_key') }}, ';')
    with ordinality as members (category, member_number)
    where btrim(members.category) <> ''
    group by btrim(members.category)
    order by min(array[keys.key_number, members.member_number])
)
