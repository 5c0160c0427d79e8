{%- set patterns = seed_lookup('number_ranges', "kind || calling_code", 'pattern') -%}
select starts_with(phone_key, '+') and exists (
    select 1 from generate_series(1, 3) as digits
    where substr(phone_key, digits + 2) ~ ({{ patterns }} ->> (kind || substr(phone_key, 2, digits)))
)
