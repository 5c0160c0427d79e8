declare
    link text collate "C" := url;
    ref text collate "C";
    found_parts text[];
begin
    if link = '' then
        return null;
    elsif starts_with(link, 'https://www.openstreetmap.org/') and octet_length(link) < 52 then
        -- The usual form, which needs no long pattern.
        ref := substr(link, 31);
        if ref ~ '^(?:node|way|relation)/[1-9][0-9]*$' then
            return ref;
        end if;
    end if;
    found_parts := regexp_match(
        btrim({{ function('fold_text') }}(link), e' \t\r\n''"<>'),
        '^(?:https?://|//)?(?:(?:www|api)\.)?(?:openstreetmap|osm)\.org(?::[0-9]+)?/+'
        '(?:(?:browse/|api/0\.6/)?(node|way|relation)/|(?:edit)?\?(?:[^#]*&)?(node|way|relation)=)'
        ' *0*([1-9][0-9]{0,17})(?:\.0)?(?:[/?#&]\S*)?$'
    );
    return coalesce(found_parts[1], found_parts[2]) || '/' || found_parts[3];
end
