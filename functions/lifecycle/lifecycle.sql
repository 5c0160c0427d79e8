declare
    signs jsonb := {{ function('lifecycle_signs') }}(tags, data_time);
    closing jsonb := coalesce(signs -> 'ended', signs -> 'closed', signs -> 'unclear');
    pause text := case
        when signs ? 'under_construction' then 'under_construction'
        when signs ? 'not_yet_open' then 'not_yet_open'
        when signs ? 'inactive' then 'inactive'
    end;
    against jsonb := coalesce(signs -> pause, case
        -- What is left over from a business does not outweigh "permanently closed".
        when not signs ? 'ended' then coalesce(
            signs -> 'trading',
            signs -> 'seasonal',
            -- A disused windmill may house a café.
            case when closing ->> 'tag' ~* '^(disused|abandoned)=(yes|true|1)$' then signs -> 'structure' end
        )
    end);
begin
    if closing is null and pause is null then
        return null;
    end if;
    return coalesce(closing, '{}') || jsonb_strip_nulls(jsonb_build_object(
        'state', case
            when pause is not null and not signs ? 'ended' then 'paused'
            when against is not null or not signs ?| '{ended,closed}' then 'unclear'
            else 'ended'
        end,
        'pause', pause,
        'against', against ->> 'tag'
    ));
end
