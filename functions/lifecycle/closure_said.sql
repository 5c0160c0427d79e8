declare
    said text[] collate "C" := {{ function('closure_words_in') }}(written);
begin
    return case
        when not said && '{closed,ended,paused}' then null
        when written ~ '[?？]' or said && '{paused,for_a_while}' and said && '{ended,for_good}' then 'unclear'
        when said && '{paused,for_a_while}' then 'inactive'
        when said && '{ended,for_good}' then 'ended'
        when said && '{at_times}' then 'at_times'
        when said && '{unknown}' then 'unclear'
        else 'closed'
    end;
end
