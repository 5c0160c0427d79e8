{%- set group = function('category_group') -%}
select
    case
        when
            tags ? 'amenity' and tags ?| array['tourism', 'leisure']
            and {{ group }}({{ function('business_trade') }}(tags)) = 'lodging'
            and {{ group }}(tags ->> 'amenity') in ('food_drink', 'nightlife')
            then 'hotel_with_restaurant'
        else coalesce({{ function('business_category') }}(tags), {{ first_tag('tags', ['sport']) }})
    end
