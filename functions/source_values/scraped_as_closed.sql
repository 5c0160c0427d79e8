-- It took any key with one of its prefixes for the end of the business, also beside a live one.
select
    exists(
        select 1 from jsonb_each_text(tags) as tag
        where
            tag.key ~ '^(abandoned|disused|demolished|razed):'
            or (
                tag.key in ('abandoned', 'disused', 'demolished', 'razed')
                and lower(btrim(tag.value) collate "C") in ('yes', 'true', '1')
            )
            or (tag.key = 'closed' and lower(btrim(tag.value) collate "C") = 'yes')
    )
