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
        {% for role in ['scraper', 'shared'] %}
            relationships -> 'changes' @> jsonb_build_array(
                jsonb_build_object('role', '{{ role }}', 'fields', array[owners.key])
            ) as is_sent_by_{{ role }}{{ ',' if not loop.last }}
        {% endfor %}
    from jsonb_each_text({{ column_owners(['source_value', 'source_id', 'source_tags', 'ride_along']) }}) as owners
),

-- What a baseline lacks may be proven by an extract that was loaded, or a format that was learnt, since.
proven_later as materialized (
    select {{ function('prove_baseline') }}(
        record || jsonb_build_object('raw_tags_json', relationships #> '{baseline,values,raw_tags_json}'),
        relationships -> 'source_tags',
        array(select jsonb_array_elements_text(relationships -> 'identities'))
    ) #> '{evidence,proofs}' as proofs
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
            when (fields.is_sent_by_scraper or fields.is_sent_by_shared)
                and {{ function('proves_scraped_value') }}(fields.field, fields.held, relationships)
                then array['proven_source_refresh', 'a scraper wrote what OSM says']
            when fields.proven is null and (select proven_later.proofs from proven_later) ? fields.field
                then array['unchanged_source_owned', 'proven after adoption']
            when fields.is_sent_by_shared then array['manual_owned', 'a shared user wrote what OSM does not prove']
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
