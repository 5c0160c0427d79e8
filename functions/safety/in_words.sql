select replace(
    coalesce({{ seed_lookup('wordings', 'code', 'wording', "topic = 'reason'") }} ->> reason, reason),
    '%s', coalesce({{ with_names_quoted('subject') }}, '')
)
