{%- set han = '\\u3040-\\u9fff' -%}
-- Japan, China and Taiwan write from the largest part to the smallest, without spaces. Letters are folded: 県 is 县.
declare
    written text collate "C" := {{ function('fold_text') }}(address);
    numeral text;
    parts text[];
begin
    -- The postcode.
    written := regexp_replace(written, '(^|[ ,]|日本)([0-9]{3}-[0-9]{4}|[0-9]{5,})(?![-0-9号番])', ',', 'g');
    while translate(written, '一二三四五六七八九十', '') <> written loop
        numeral := substring(written from '([一二三四五六七八九十]{1,3})(?:丁目|段|条)');
        exit when numeral is null;
        written := regexp_replace(written, numeral || '(?=丁目|段|条)', translate(
            regexp_replace(regexp_replace(numeral, '^十', '一十'), '十(?=.)', ''), '一二三四五六七八九十', '1234567890'
        ));
    end loop;
    -- An object's number stands before its street.
    if written < 'a' then
        written := regexp_replace(written, '^([0-9][-0-9]*)号? ([{{ han }}][^,]*)', '\2 \1');
    end if;
    written := regexp_replace(written, '(?<=[0-9])(?:丁目|番地?|[段巷弄之のー-])[ -]?(?=[0-9])', '-', 'g');
    -- The street or quarter is what follows the last prefecture, city or ward.
    parts := regexp_match(written, '([{{ han }}][{{ han }} ]*)([0-9]+(?:条[{{ han }}]*[0-9]+)?(?:-[0-9]+)*)(.*)');
    parts[1] := regexp_replace(replace(parts[1], ' ', ''), '^(?:.*[省县市区郡]|东京都|北海道|京都府|大阪府)(?=..)|^大字', '');
    return left(parts[1], 100) || '|' || left(parts[2], 50) || '|'
        || left(btrim(regexp_replace(parts[3], '[^0-9]+', ' ', 'g')), 50);
end
