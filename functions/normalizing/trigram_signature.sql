-- One bit for each run of three letters, so that comparing two texts costs one AND. Spaces do not count.
declare
    letter text;
    signature bit(512) := 0::bit(512);
    recent bigint := 0;
    letters text collate "C" := replace(left(key, 200), ' ', '');
begin
    if not {{ is_ascii('letters') }} then
        -- A letter that is a whole syllable counts as two.
        letters := regexp_replace(letters, '[\u3040-\u9fff\uac00-\ud7a3]', '\&\&', 'g');
    end if;
    foreach letter in array string_to_array(letters || ' ', null) loop
        recent := (recent % 1048576) * 1024 + ascii(letter) % 1024;
        signature := set_bit(signature, ((recent * 2654435761 % 4294967296) / 8388608)::integer, 1);
    end loop;
    return signature;
end
