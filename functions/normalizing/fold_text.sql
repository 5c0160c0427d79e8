{%- set common = {
    'é': 'e', 'è': 'e', 'à': 'a', 'á': 'a', 'ä': 'a', 'í': 'i', 'ó': 'o', 'ö': 'o', 'ü': 'u', 'ç': 'c', 'ñ': 'n', 'ß': 'ss'
} -%}
{%- set variants = letter_lookup('variant') -%}
-- Lower case without accents, and one form of each letter. Whatever is left outside ASCII is a letter of another script.
declare
    folded text collate "C" := lower((case when octet_length(value) > 500 then left(value, 500) else value end) collate "C");
    garbled text collate "C";
    plain text collate "C";
    letters text[];
    letter text;
begin
    if {{ is_ascii('folded') }} then
        return folded;
    end if;
    -- Most text has no other accents than these, and is spared the patterns.
    plain := {{ 'replace(' * common | length }}folded{% for letter in common %}, '{{ letter }}', '{{ common[letter] }}'){% endfor %};
    if {{ is_ascii('plain') }} and octet_length(folded) <= 500 then
        return plain;
    end if;
    -- UTF-8 that was once read as Latin-1: CafÃ©.
    while strpos(folded, 'Ã') > 0 loop
        garbled := substring(folded from 'Ã[\u0080-\u00bf]');
        exit when garbled is null;
        folded := replace(folded, garbled, chr(ascii(right(garbled, 1)) + 64));
    end loop;
    -- Before decomposing, which would spell out the trade mark sign and split the acute accent.
    folded := regexp_replace(folded, '[\u00b4\u02b9-\u02bf\u05f3\u05f4\u2018\u2019\u201b\u2032]', '''', 'g');
    folded := left(normalize(replace(folded, '™', ''), nfkd), 500);
    -- Accents, Hebrew and Arabic vowel points, and characters that take no room.
    folded := lower(regexp_replace(
        folded,
        '[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]+',
        '', 'g'
    ));
    if {{ is_ascii('folded') }} then
        return folded;
    end if;
    folded := {{ function('lower_text') }}(folded);
    letters := string_to_array(folded, null);
    if {{ variants }} ?| letters then
        folded := '';
        foreach letter in array letters loop
            folded := folded || coalesce({{ variants }} ->> letter, letter);
        end loop;
    end if;
    if {{ is_ascii('folded') }} then
        return folded;
    end if;
    folded := translate(folded, '‐–—−⁄،、', '----/,,');
    -- Punctuation, symbols and emoji.
    folded := regexp_replace(
        folded,
        '[\u0080-\u00bf\u00d7\u00f7\u05be\u061b\u061f\u0964\u0965\u2000-\u2bff\u2e00-\u2e7f\u3000-\u3004\u3008-\u3020\u30fb\ue000-\uf8ff\ufffd\U0001f000-\U0001faff]+',
        ' ', 'g'
    );
    return normalize(folded, nfc);
end
