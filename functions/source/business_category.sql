select
    coalesce(
        {{ function('business_trade') }}(tags),
        {%- for key in business_key_literals() %}
            {{ business_value(key) }},
        {%- endfor %}
        null
    )
