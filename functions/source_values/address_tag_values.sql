select string_agg(tag.value, ' ') || case when tags ? 'addr:unit' then ' unit' else '' end
from jsonb_each_text(tags) as tag
where starts_with(tag.key, 'addr:') or tag.key = 'is_in:country'
