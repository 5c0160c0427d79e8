select array_remove(regexp_split_to_array({{ unicode_lower('address') }}, '[ ,\t\r\n]+'), '')
