select
    array_remove(string_to_array(
        replace(replace(replace(
            replace({{ unicode_lower('address') }}, ',', ' '), chr(9), ' '
        ), chr(10), ' '), chr(13), ' '),
        ' '
    ), '')
