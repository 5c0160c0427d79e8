select
    case
        when {{ first_tag('tags', ['addr:full']) }} <> '' then btrim(tags ->> 'addr:full')
        when {{ first_tag('tags', ['addr:street', 'addr:place']) }} = '' then ''
        else
            btrim(
                {{ first_tag('tags', ['addr:housenumber']) }}
                || ' ' || {{ first_tag('tags', ['addr:street', 'addr:place']) }}
            )
            || coalesce(', Unit ' || nullif({{ first_tag('tags', ['addr:unit']) }}, ''), '')
            || coalesce(', ' || nullif(btrim(
                {{ field_tag('tags', 'postcode') }} || ' ' || {{ field_tag('tags', 'city') }}
            ), ''), '')
    end
