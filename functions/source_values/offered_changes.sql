select coalesce(jsonb_object_agg(offered.key, offered.value), '{}')
from jsonb_each_text({{ function('source_values') }}(tags)) as offered
cross join lateral (select coalesce(record ->> offered.key, '') as value) as held
where
    case
        when offered.value = held.value then false
        when {{ function('is_poorer') }}(offered.key, offered.value, held.value, tags, known_tags) then false
        when held.value = '' then true
        when not {{ function('proves_field') }}(offered.key, held.value, tags) then true
        -- The same value in another scraper's format is no change, unless OSM itself has respelt it.
        when known_tags is null or known_tags = tags then false
        else {{ function('source_values') }}(known_tags) ->> offered.key <> offered.value
    end
