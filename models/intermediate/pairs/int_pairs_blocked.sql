{{ config(pre_hook=prefer_hash_joins()) }}

select distinct leads.noco_record_id, objects.object_number
from {{ ref('int_lead_blocks') }} as blocks
inner join {{ ref('int_leads_profiled') }} as leads on blocks.noco_record_id = leads.noco_record_id
cross join unnest(blocks.members) as member
inner join {{ ref('int_objects_profiled') }} as objects on member = objects.object_number
where
    case
        when leads.country <> objects.country then false
        -- Towns have several names, and pins slip; but then something else must agree.
        when leads.house_number = objects.house_number and leads.street = objects.street then true
        when leads.phone_keys && objects.phone_keys then true
        -- A hundredth of a degree of latitude is over 1,000 m, which spares most pairs the trigonometry.
        when abs(leads.lat - objects.lat) > 0.01 then false
        else coalesce(
            {{ function('distance_m') }}(leads.lat, leads.lon, objects.lat, objects.lon) <= 1000,
            not {{ in_different_places('leads', 'objects') }}
        )
    end
