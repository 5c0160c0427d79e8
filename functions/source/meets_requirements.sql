select not exists (
    select
    from jsonb_array_elements(requirements) as conditions (condition)
    where not exists (
        select
        from jsonb_array_elements_text(conditions.condition -> 'keys') as keys (tag_key)
        where conditions.condition -> 'values' ?| ({{ comparable_values('tags ->> keys.tag_key') }})
    )
)
