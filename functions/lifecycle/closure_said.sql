declare
    said text[] collate "C" := array_remove({{ function('closure_words_in') }}(written), 'filler');
    undated text collate "C" := regexp_replace(written collate "C", '([0-9]{1,2}[./]){0,2}[0-9]{4}(-[0-9]{2}){0,2}(?![0-9])', '');
begin
    return case
        when not said && '{closed,ended,paused,perhaps}' then null
        -- In "restaurant closed", the hotel may be open.
        when said && '{perhaps}' or written ~ '[?？]' or said[1] = 'unknown' and not said && '{for_a_while}' then 'unclear'
        when said && '{ended,for_good}' and said && '{paused,for_a_while,at_times}' then 'unclear'
        when said && '{paused,for_a_while}' then 'inactive'
        when said && '{at_times}' then 'at_times'
        -- Any number but one date may give the hours or the days.
        when undated ~ '[0-9]' then 'unclear'
        when said && '{ended,for_good}' then 'ended'
        when said && '{unknown}' then 'unclear'
        else 'closed'
    end;
end
