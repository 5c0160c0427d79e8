{%- set plain = function('without_formatting') -%}
{%- set parts = function('address_parts') -%}
select coalesce(
    case
        -- A blank is proven where the old scraper found nothing, whatever more is read today.
        -- Elsewhere someone may have cleared it.
        when value = ''
            then case field
                when 'name' then {{ first_tag('tags', ['name']) }} = ''
                when 'category' then {{ function('business_category') }}(tags) is null
                when 'address' then {{ first_tag('tags', ['addr:full', 'addr:street']) }} = ''
                -- For years it wrote no status at all.
                when 'business_status' then true
                when 'website'
                    then
                        {{ function('source_website') }}(
                            split_part({{ first_tag('tags', field_tags().website) }}, ';', 1)
                        ) = ''
                        or {{ function('website_as_parsed') }}(
                            coalesce(nullif(tags ->> 'website', ''), tags ->> 'contact:website')
                        ) is null
                {% for name, keys in field_tags().items() if name != 'website' %}
                    when '{{ name }}'
                        then {{ plain }}(field, coalesce(
                            {%- for key in keys %}
                                nullif(tags ->> '{{ key }}', ''),
                            {%- endfor %}
                            ''
                        )) = ''
                {% endfor %}
            end
        -- Most values are plain copies, and are spared the rest.
        when value = case field
            {%- for name, keys in dict(field_tags(), name=['name']).items() %}
                when '{{ name }}' then {{ first_tag('tags', keys) }}
            {%- endfor %}
        end then true
        when field = 'name'
            then
                {{ plain }}(field, value) = {{ plain }}(field, tags ->> 'name')
                or {{ plain }}(field, value) = {{ plain }}(field, {{ function('business_name') }}(tags))
        when field = 'category'
            then value = any({{ function('business_categories') }}(tags) || array[
                {%- for key in business_key_literals() %}tags ->> {{ key }}, {% endfor -%}
                tags ->> 'sport'
            ])
        when field = 'business_status'
            then
                value = 'CLOSED'
                and ({{ function('lifecycle') }}(tags, null) ? 'evidence' or {{ function('scraped_as_closed') }}(tags))
        -- Scrapers assemble addresses in any order: all of street and number, and nothing but address tags.
        when field = 'address'
            then
                {{ parts }}(value) @> {{ parts }}(coalesce(
                    nullif(tags ->> 'addr:full', ''),
                    concat_ws(' ', tags ->> 'addr:housenumber', tags ->> 'addr:street')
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
