begin
    if coalesce(first_key, '') = '' or coalesce(second_key, '') = '' then
        return 0;
    elsif replace(first_key, ' ', '') = replace(second_key, ' ', '') then
        return 1;
    end if;
    return {{ function('signature_similarity') }}(
        {{ function('trigram_signature') }}(first_key),
        {{ function('trigram_signature') }}({{ function('name_core') }}(first_key)),
        {{ function('trigram_signature') }}(second_key),
        {{ function('trigram_signature') }}({{ function('name_core') }}(second_key))
    );
end
