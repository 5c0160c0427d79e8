select
    coalesce(
        {%- for key in business_key_literals(ref('business_keys')) %}
            {{ business_value(key) }},
        {%- endfor %}
        null
    )
