with claims as materialized (
    select claim ->> 'class' as class, claim ->> 'evidence' as evidence, claim -> 'fields' as fields, strength
    from jsonb_array_elements({{ function('field_claims') }}(record, relationships))
        with ordinality as listed (claim, strength)
),

fields as (
    select
        owners.key as field,
        owners.value as field_owner,
        coalesce(record ->> owners.key, '') as held,
        relationships #> '{baseline,values}' ->> owners.key as proven,
        relationships #> '{baseline,evidence,proofs}' ->> owners.key as proof,
        relationships -> 'changes' @> jsonb_build_array(
            jsonb_build_object('role', 'scraper', 'fields', array[owners.key])
        ) as is_scraped_again
    from jsonb_each_text({{ column_owners(['source_value', 'source_id', 'source_tags', 'ride_along']) }}) as owners
),

classified as (
    select
        fields.field,
        case
            when claim.class is not null then array[claim.class, claim.evidence]
            when not record ? fields.field then array['unknown', 'the field could not be read']
            when (record ->> 'source' is distinct from 'OSM') then array['unknown', 'another source wrote the lead']
            when (jsonb_typeof(relationships #> '{baseline,values}') is distinct from 'object')
                then array['unknown', 'the lead has no baseline']
            when fields.field = 'source_bbox_json' and fields.held <> ''
                and not {{ function('is_readable_json') }}(fields.held)
                then array['unknown', 'not proven at adoption']
            when fields.field_owner = 'ride_along' then array['unchanged_source_owned', 'only scrapers have written it']
            when fields.held = fields.proven
                then array[
                    case
                        when fields.proof in ('refresh', 'scraper_refresh') then 'proven_source_refresh'
                        else 'unchanged_source_owned'
                    end,
                    'equal to the baseline, proven by ' || fields.proof
                ]
            when fields.is_scraped_again
                and {{ function('proves_scraped_value') }}(fields.field, fields.held, relationships)
                then array['proven_source_refresh', 'a scraper wrote what OSM says']
            when fields.proven is null then array['unknown', 'not proven at adoption']
            else array['unknown', 'differs from the baseline, and OSM does not explain it']
        end as finding
    from fields
    left join lateral (
        select claims.class, claims.evidence from claims
        where claims.fields = 'null' or claims.fields ? fields.field
        order by claims.strength
        limit 1
    ) as claim on true
    {{ computed_once() }}
)

select jsonb_object_agg(field, jsonb_build_object('class', finding[1], 'evidence', finding[2]))
from classified
