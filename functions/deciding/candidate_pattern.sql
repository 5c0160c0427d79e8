select replace(kind, '_', ' ') || case
    when proposed_outcome is null then ''
    else
        case
            when kind <> 'match' then coalesce(' at rank ' || match_rank::text, '')
            when score >= 0.99 then ' from 0.99'
            when score >= 0.95 then ' from 0.95'
            when score >= 0.8 then ' from 0.80'
            when score >= 0.5 then ' from 0.50'
            when score >= 0.05 then ' from 0.05'
            else ' under 0.05'
        end
        || case when is_suggested then ', suggested' else '' end
end
