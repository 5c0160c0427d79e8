declare
    written text collate "C" := phone;
    home text collate "C" := upper(country collate "C");
    piece text collate "C" := replace(written, ' ', '');
    key text collate "C";
    keys text[] collate "C";
begin
    if coalesce(piece, '') = '' then
        return '{}';
    end if;
    if octet_length(home) > 2 then
        home := {{ function('country_code') }}(home);
    end if;
    if rtrim(piece, '0123456789') not in ('', '+') then
        -- After a country code, (0) is the trunk prefix that callers from abroad leave out.
        if strpos(piece, '(0)') > 1 and ltrim(piece, '(') ~ '^(\+|00)' then
            written := replace(written, '(0)', '');
        end if;
        piece := replace(replace(replace(replace(written, ' ', ''), '-', ''), '(', ''), ')', '');
        piece := case when rtrim(piece, '0123456789') in ('', '+') then piece end;
    end if;
    if octet_length(piece) < 25 then
        key := {{ function('e164') }}(piece, home);
        if key is not null then
            return array[key];
        end if;
    end if;

    keys := '{}';
    written := {{ function('fold_text') }}(written);
    -- A spreadsheet's decimal point, and extensions.
    written := regexp_replace(
        written, '(?<=^\+?[0-9]{7,15})\.0$|(ext[a-z]*|x|#|poste|int[a-z]*|durchwahl|dw|ramal|доб)[ .:=]*[0-9]{1,6}(?![- .]?[0-9])', ';', 'g'
    );
    -- A slash follows an area code, or a whole number.
    written := regexp_replace(written, '([1-9](?:[- .()]*[0-9]){7}[ )]*)/', '\1;', 'g');
    written := regexp_replace(replace(written, '+', ';+'), '[- ./()\t]', '', 'g');
    foreach piece in array regexp_split_to_array(written, '[^0-9+]+') loop
        -- What is short after a first number is its other ending: 123456/57.
        continue when length(piece) < case when keys = '{}' then 4 else 7 end;
        key := {{ function('e164') }}(piece, home);
        if key is null and length(piece) between 16 and 26 and left(piece, 1) <> '+' and length(piece) % 2 = 0
            and left(piece, 1) = substr(piece, length(piece) / 2 + 1, 1) then
            -- Two national numbers with only a space between them.
            keys := keys || {{ function('e164') }}(left(piece, length(piece) / 2), home);
            key := {{ function('e164') }}(right(piece, length(piece) / 2), home);
        end if;
        keys := array_remove(keys || key, null);
    end loop;
    if keys = '{}' then
        -- Letters stand for their keys, in capitals or after a hyphen: 1-800-GO-FEDEX, 1-800-Flowers (356-9377).
        piece := substring(left(phone, 100) collate "C" from '^[+(0-9][-0-9 .()]*(?:[A-Z]{2}[-A-Z0-9 .]*|-[A-Za-z]{2}[-A-Za-z0-9]*)(?=$| *[(;,/])');
        if piece is not null then
            return {{ this }}(translate(lower(piece), 'abcdefghijklmnopqrstuvwxyz', '22233344455566677778889999'), home);
        end if;
    end if;
    return keys;
end
