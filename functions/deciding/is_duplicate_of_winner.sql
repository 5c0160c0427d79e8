-- A row that could be another object too, or whose ids contradict each other, needs an answer of its own.
select (
    rival ->> 'rival_objects' = '1'
    and jsonb_array_length(rival -> 'named_objects') <= 1
    and {{ function('may_be_duplicate') }}(
        rival #>> '{normalized,lead,name_key}',
        winner #>> '{normalized,lead,name_key}',
        array[rival #>> '{normalized,object,name_key}'],
        match_rank
    )
) is true
