-- The business's name, trade, contacts and address as OSM has them, which no setting or release reformats.
-- Without their keys, since `phone` and `contact:phone` say the same.
with business as (
    select array(
        select distinct btrim(tags.value) collate "C" as tagged
        from jsonb_each_text(evidence #> '{payload,tags}') as tags
        where
            tags.key in ('name', 'brand', 'amenity', 'shop', 'tourism', 'office', 'craft', 'leisure')
            or tags.key in ('healthcare', 'cuisine', 'phone', 'email', 'website')
            or tags.key in ('contact:phone', 'contact:email', 'contact:website')
            or (tags.key like 'addr:%' and tags.key <> 'addr:country')
        order by tagged
    ) as tagged
)

select
    case kind
        when 'create' then jsonb_build_array(kind, tagged)
        when 'refresh'
            then jsonb_build_array(kind, tagged, (
                select jsonb_object_agg(replaced.key, replaced.value) from jsonb_each(values_before) as replaced
                where evidence -> 'changed_fields' ? replaced.key
            ))
        -- Gone from OSM, or out of scope.
        when 'delete' then jsonb_build_array(kind, evidence -> 'waive_staleness')
    end
from business
