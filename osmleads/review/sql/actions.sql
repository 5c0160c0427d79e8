-- The actions of `source` as a review shows them.
-- `|| '{}'` unpacks a stored value once, and not once for each key that is read from it.
-- Each `offset 0` keeps the values below it from being put together anew wherever they are named.
select
    id, plan_id, seal, status, seen, decision, decided_by, decided_at, kind, noco_record_id,
    osm_type, osm_id, reasons, pattern, setback, is_skipped, plan_kind,
    left(coalesce(evidence ->> 'name', record ->> 'name'), {{ max_value }}) as name,
    array[
        {% for field in shown_fields %}
        left(record ->> '{{ field }}', {{ max_value }}){{ ',' if not loop.last }}
        {% endfor %}
    ] as fields,
    case when kind = 'refresh' then (
        select jsonb_agg(
            jsonb_build_array(key, left(values_before ->> key, {{ max_value }}), left(value, {{ max_value }}))
            order by key collate "C"
        )
        from jsonb_each_text(values_after) where key <> all(array{{ riding_fields | list }})
    ) end as changes,
    round((evidence #>> '{payload,lat}')::numeric, 5)::float8 as lat,
    round((evidence #>> '{payload,lon}')::numeric, 5)::float8 as lon,
    evidence #> '{safety,checks}' as checks,
    evidence -> 'presence' as presence,
    evidence -> 'kept' as kept,
    evidence -> 'waive_staleness' = 'true' as waives_staleness
from (
    select *, evidence_json || '{}' as evidence,
        case kind when 'refresh' then evidence_json -> 'record' when 'delete' then values_before
            else values_after end || '{}' as record
    from (
        select * from (
{% include source ~ '.sql' %}
        ) as source offset 0  -- noqa: AM09
    ) as put_together offset 0  -- noqa: AM09
) as action
