begin
    tags := {{ function('legible_tags') }}(tags);
    return jsonb_build_object(
        'name', coalesce(btrim({{ function('business_name') }}(tags)), ''),
        'category', coalesce({{ function('business_trade') }}(tags), {{ first_tag('tags', ['sport']) }}),
        'subcategory', {{ field_tag('tags', 'subcategory') }},
        'website', {{ function('best_website') }}(tags),
        'phone', {{ function('best_phone') }}(tags, country),
        'email', {{ function('source_email') }}({{ every_field_tag('tags', 'email') }}),
        'business_status', '',
        'address', {{ function('source_address') }}(tags),
        'city', {{ field_tag('tags', 'city') }},
        'area', {{ field_tag('tags', 'area') }},
        'state_region', {{ field_tag('tags', 'state_region') }},
        'postcode', {{ field_tag('tags', 'postcode') }},
        'lead_country', {{ field_tag('tags', 'lead_country') }}
    );
end
