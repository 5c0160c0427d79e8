{%- set filler = "'[\\s!-/:-@_~\\u00a0-\\u00bf\\u2000-\\u206f]'" -%}
select coalesce(
    (
        select min(signs.key collate "C")
        from jsonb_each_text(case
            when is_leads_name then {{ seed_lookup('junk_signs', 'sign', 'pattern') }}
            else {{ seed_lookup('junk_signs', 'sign', 'pattern', 'in_any_text') }}
        end) as signs
        where regexp_count(new_text, signs.value, 1, 'i') > regexp_count(old_text, signs.value, 1, 'i')
    ),
    -- New words bring their spaces and a dash along, and nothing else does.
    case
        when is_leads_name and gained >= 4 + greatest(0, length(new_text) - length(old_text) - gained) / 2
            then 'scattered marks'
    end
)
from (select regexp_count(new_text, {{ filler }}) - regexp_count(old_text, {{ filler }}) as gained) as filler
