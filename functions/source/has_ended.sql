select coalesce(
    tags ? 'end_date'
    and {{ tagged_date_is('end_date', '<', 'data_time') }}
    -- A date before OpenStreetMap's time is of the building's earlier use, and so is one before the business began.
    and (tags ->> 'end_date') collate "C" >= '2005'
    and (tags ->> 'end_date') collate "C" >= all(
        array_remove(array[tags ->> 'start_date', tags ->> 'opening_date'], null)
    ),
    false
)
