declare
    trade text := {{ function('business_trade') }}(tags);
    signs jsonb := {{ function('word_signs') }}(tags) || {{ function('prefix_signs') }}(tags, trade);
    closing jsonb;
    pause text;
    against jsonb;
begin
    if signs ? 'closed' or tags ?| {{ date_tags() }} then
        signs := {{ function('date_signs') }}(tags, trade, data_time) || signs;
    end if;
    closing := coalesce(signs -> 'ended', signs -> 'closed', signs -> 'unclear');
    pause := case
        when signs ? 'under_construction' then 'under_construction'
        when signs ? 'not_yet_open' then 'not_yet_open'
        when signs ? 'inactive' then 'inactive'
    end;
    if closing is null and pause is null then
        return null;
    end if;
    -- What is left over from a business does not outweigh "permanently closed".
    against := coalesce(signs -> pause, case when not signs ? 'ended' then coalesce(
        signs -> 'trading',
        case when trade is not null then signs -> 'seasonal' end,
        case when trade is not null and closing ->> 'tag' ~ '^(disused|abandoned)' then signs -> 'dated' end,
        -- A disused windmill may house a café.
        case when closing ->> 'tag' ~* '^(disused|abandoned)=(yes|true|1)$' then signs -> 'structure' end
    ) end);
    return coalesce(closing, '{}') || jsonb_strip_nulls(jsonb_build_object(
        'state', case
            when closing is null then 'paused'
            -- A building site alone may be another business's.
            when not signs ? 'ended' and signs ?| '{returns,not_yet_open,inactive}' then 'paused'
            when pause is not null and closing ->> 'evidence' = 'opening hours' then 'paused'
            when against is not null or not signs ?| '{ended,closed}' then 'unclear'
            else 'ended'
        end,
        'pause', pause,
        'against', against ->> 'tag'
    ));
end
