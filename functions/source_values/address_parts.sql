select array_remove(regexp_split_to_array(
    {{ unicode_lower('address') }}, '[, \t\n\r\u00a0\u2000-\u200a\u202f\u3000\ufeff]'
), '')
