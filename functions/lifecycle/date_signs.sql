declare
    signs jsonb := '{}';
    ended text collate "C" := tags ->> 'end_date';
    checked text collate "C";
    began text collate "C";
begin
    select
        max(value collate "C") filter (where key ~ '^(check_date|survey:date|last_?check)'),
        max(value collate "C") filter (where key in ('start_date', 'opening_date', 'reopening_date'))
    into checked, began
    from jsonb_each_text(tags) where value collate "C" ~ '^[0-9]{4}(-|$)';
    -- Before OpenStreetMap's time, a date is of the building's earlier use.
    if checked is not null or began >= '2005' then
        {{ add_sign("'dated'", 'null', "coalesce('checked in ' || checked, 'opened in ' || began)") }}
    end if;
    {%- for key in ['start_date', 'opening_date', 'reopening_date'] %}
    if {{ tagged_date_is(key, '>', 'data_time') }} then
        {{ add_sign("'not_yet_open'", 'null', "'" ~ key ~ "=' || (tags ->> '" ~ key ~ "')") }}
    {%- if key != 'start_date' %}
    -- The day has come, and nobody has taken the closure off.
    elsif trade is not null and (tags ->> '{{ key }}') collate "C" >= '2005' then
        {{ add_sign("'trading'", 'null', "'" ~ key ~ "=' || (tags ->> '" ~ key ~ "')") }}
    {%- endif %}
    end if;
    {%- endfor %}

    -- Of a date in another form, the year will do.
    if ended !~ '^[0-9]{4}(-[0-9]{2}){0,2}$' then
        ended := substring(ended from '([0-9]{4})[^0-9]*$');
        tags := tags || jsonb_build_object('end_date', ended);
    end if;
    if {{ tagged_date_is('end_date', '<', 'data_time') }} and ended >= '2005' and (ended < began) is not true then
        if trade is null or (checked > ended) is not true then
            {{ add_sign("'closed'", "'end date'", "'end_date=' || ended") }}
        -- A check soon after may have been of the closure. One that is years later saw the business trade.
        elsif left(checked, 4)::integer <= left(ended, 4)::integer + 1 then
            {{ add_sign("'unclear'", "'end date'", "'end_date=' || ended") }}
            {{ add_sign("'trading'", 'null', "'checked in ' || checked") }}
        end if;
    end if;
    return signs;
end
