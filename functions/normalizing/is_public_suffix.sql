{%- set suffixes = seed_lookup('public_suffixes', 'suffix', joined="cross join string_to_table(suffixes, ' ') as suffix") -%}
begin
    return strpos(host, '.') = 0 or {{ suffixes }} ?| array[host, '*' || substr(host, strpos(host, '.'))];
end
