select
    coalesce(
        {%- for key in business_key_literals() %}
            {{ business_value(key) }},
        {%- endfor %}
        null
    )
