begin
    if coalesce(first_key, '') = '' or coalesce(second_key, '') = '' then
        return 0;
    elsif replace(first_key, ' ', '') = replace(second_key, ' ', '') then
        return 1;
    elsif {{ is_ascii('first_key') }} <> {{ is_ascii('second_key') }} then
        return {{ this }}({{ function('latin_key') }}(first_key), {{ function('latin_key') }}(second_key));
    end if;
    return {{ function('signature_similarity') }}(
        {{ function('trigram_signature') }}(first_key),
        {{ function('trigram_signature') }}({{ function('name_core') }}(first_key)),
        {{ function('trigram_signature') }}(second_key),
        {{ function('trigram_signature') }}({{ function('name_core') }}(second_key))
    );
end
