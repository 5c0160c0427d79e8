{%- set filler = "'[\\s!-/:-@_~\\u00a0-\\u00bf\\u2000-\\u206f]'" -%}
select coalesce(
    (
        select min(signs.key collate "C")
        from jsonb_each_text({{ seed_lookup('junk_signs', 'sign', 'pattern') }}) as signs
        where regexp_count(new_name, signs.value, 1, 'i') > regexp_count(old_name, signs.value, 1, 'i')
    ),
    -- New words bring their spaces and a dash along, and nothing else does.
    case when gained >= 4 + greatest(0, length(new_name) - length(old_name) - gained) / 2 then 'scattered marks' end
)
from (select regexp_count(new_name, {{ filler }}) - regexp_count(old_name, {{ filler }}) as gained) as filler
