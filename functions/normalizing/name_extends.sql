{%- set trades = name_word_lookup(['trade']) -%}
-- The longer name is the shorter one with words added: Fairmont, Fairmont Monte Carlo.
declare
    short_core text[] collate "C" := string_to_array({{ function('name_core') }}(shorter_key), ' ');
    long_core text[] collate "C" := string_to_array({{ function('name_core') }}(longer_key), ' ');
    word text collate "C";
    other text collate "C";
    is_found boolean;
    has_lead_word boolean := false;
    short_trades text[] collate "C" := '{}';
    long_trades text[] collate "C" := '{}';
begin
    if short_core is null or long_core is null then
        return false;
    end if;
    if not {{ function('is_respelling') }}(array_to_string(short_core, ''), array_to_string(long_core, '')) then
        foreach word in array short_core loop
            is_found := false;
            foreach other in array long_core loop
                is_found := {{ function('is_respelling') }}(word, other)
                    -- Without spaces, the added words touch it: 炭火焼鳥かど松.
                    or strpos(other, word) > 0 and word ~ {{ unspaced_letter() }}
                    and length(word) >= case when word < 'ぁ' then 5 when starts_with(other, word) then 2 else 3 end;
                has_lead_word := has_lead_word or is_found and other = long_core[1];
                exit when is_found;
            end loop;
            if not is_found then
                return false;
            end if;
        end loop;
        -- Monte Carlo Bar is not COYA Monte-Carlo.
        if not has_lead_word then
            return false;
        end if;
    end if;

    -- Hôtel de Paris is not Café de Paris.
    foreach word in array string_to_array(left(shorter_key, 200), ' ') loop
        if {{ trades }} ? word then
            short_trades := short_trades || word;
        end if;
    end loop;
    foreach word in array string_to_array(left(longer_key, 200), ' ') loop
        if {{ trades }} ? word then
            long_trades := long_trades || word;
        end if;
    end loop;
    return short_trades = '{}' or long_trades = '{}' or short_trades && long_trades;
end
