select replace(
    coalesce({{ seed_lookup('reason_wordings', 'reason', 'wording') }} ->> reason, reason), '%s', coalesce(subject, '')
)
