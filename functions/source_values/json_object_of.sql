select jsonb_path_query_first({{ function('safe_jsonb') }}(nullif(json_text, '')), 'strict $ ? (@.type() == "object")')
