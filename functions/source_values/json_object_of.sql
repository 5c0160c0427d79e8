select parsed
from {{ function('safe_jsonb') }}(nullif(json_text, '')) as parsed
where jsonb_typeof(parsed) = 'object'
