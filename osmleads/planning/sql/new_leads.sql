-- How many of a build's creates sales can reach and find. A new lead has an address only if it has a street.
select
    count(*) as creates,
    count(*) filter (where phone <> '' or website <> '' or email <> '') as with_contact,
    count(*) filter (where city <> '') as with_city,
    count(*) filter (where address <> '') as with_street
from {{ schema }}.actions
cross join jsonb_to_record(values_after) as lead (phone text, website text, email text, city text, address text)
where kind = 'create'
