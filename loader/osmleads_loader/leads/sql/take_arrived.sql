{% import 'conditions.jinja' as when with context -%}
insert into raw.lead as lead select * from lead_arrived as arrived
where not exists (
    select from raw.lead
    where id = arrived.id and row_version = arrived.row_version and not {{ when.differs('arrived') }}
    offset 0  -- noqa: AM09
)
on conflict (id) do update set ({{ columns }}) = (
    {{ when.listed('excluded') }},
    excluded.row_version,
    case
        when {{ when.differs('excluded') }} then excluded.loaded_in
        else lead.loaded_in
    end
)
