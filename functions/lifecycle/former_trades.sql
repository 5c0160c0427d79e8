{%- set prefixes = query_seed('ended_prefixes', 'quote_literal(btrim(prefix))', 'order by 1') or ["''"] -%}
{%- set ended_keys = ["'disused'", "'abandoned'", "'closed'"] -%}
{%- for prefix in prefixes -%}
    {%- for key in business_key_literals() -%}
        {%- do ended_keys.append(prefix ~ " || ':' || " ~ key) -%}
    {%- endfor -%}
{%- endfor -%}
{%- set keys = 'array[' ~ ended_keys | join(', ') ~ ']' -%}
begin
    -- Few objects have any, and the query is slow to start.
    if not tags ?| {{ keys }} then
        return null;
    end if;
    return (
        select jsonb_object_agg(tag.key, btrim(tag.value)) from jsonb_each_text(tags) as tag
        where
            tag.key = any({{ keys }}) and btrim(tag.value) not in ('', 'no')
            -- Without a business key, the value must name the trade: disused=restaurant.
            and (
                tag.key like '%:%' or {{ function('category_group') }}(tag.value) is not null
                or tag.value = {{ function('business_trade') }}(tags)
            )
    );
end
