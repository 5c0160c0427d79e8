select array(
    select unnest({{ function('contact_keys') }}(field, value, record))
    except
    select unnest({{ function('contact_keys') }}(field, held, record))
)
