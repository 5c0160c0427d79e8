{%- set plain = function('without_formatting') -%}
{%- set read_from = dict(
    field_tags(),
    name=['name'],
    category=['amenity', 'tourism', 'shop', 'office', 'craft', 'healthcare', 'leisure', 'sport']
) -%}
select coalesce(
    value <> '' and tags is not null and case field
        when 'business_status' then value = 'CLOSED' and {{ function('scraped_as_closed') }}(tags)
        when 'address' then {{ function('proves_field') }}(field, value, tags)
        else {{ plain }}(field, value) = {{ plain }}(field, case field
            {% for name, keys in read_from.items() %}
                when '{{ name }}' then {{ first_tag('tags', keys) }}
            {% endfor %}
        end)
    end,
    false
)
