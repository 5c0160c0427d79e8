{%- set plain = function('without_formatting') -%}
{%- set parts = function('address_parts') -%}
select coalesce(
    case
        -- A blank is proven only where a scraper would have found nothing; else someone may have cleared it.
        when value = ''
            then case field
                when 'name' then {{ first_tag('tags', ['name']) }} = ''
                when 'address' then {{ first_tag('tags', ['addr:full', 'addr:street']) }} = ''
                else {{ function('source_values') }}(tags) ->> field = ''
            end
        when field = 'name' then {{ plain }}(field, value) = {{ plain }}(field, {{ function('business_name') }}(tags))
        when field = 'category' then value = any({{ function('business_categories') }}(tags))
        when field = 'business_status' then value = 'CLOSED' and {{ function('is_closed') }}(tags)
        -- Scrapers assemble addresses in any order: all of street and number, and nothing but address tags.
        when field = 'address'
            then
                {{ parts }}(value) @> {{ parts }}(coalesce(
                    tags ->> 'addr:full', concat_ws(' ', tags ->> 'addr:housenumber', tags ->> 'addr:street')
                ))
                and {{ parts }}(value) <@ {{ parts }}({{ function('address_tag_values') }}(tags))
        when field = 'subcategory'
            then {{ plain }}(field, value) = {{ plain }}(field, {{ field_tag('tags', 'subcategory') }})
        {% for name, keys in field_tags().items() if name != 'subcategory' %}
            when field = '{{ name }}'
                then {{ plain }}(field, value) = any(array[
                    {% for key in keys %}
                        {{ plain }}(field, tags ->> '{{ key }}'),
                        {{ plain }}(field, split_part(tags ->> '{{ key }}', ';', 1)),
                    {% endfor %}
                    null
                ])
        {% endfor %}
    end,
    false
)
