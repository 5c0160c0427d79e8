{%- set patterns = seed_lookup('premium_numbers', 'calling_code', 'pattern') -%}
select starts_with(phone_key, '+') and exists (
    select 1 from generate_series(1, 3) as digits
    where substr(phone_key, digits + 2) ~ ({{ patterns }} ->> substr(phone_key, 2, digits))
)
