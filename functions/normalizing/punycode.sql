-- One label of a host name in its ASCII form, by RFC 3492.
declare
    letters text[] := string_to_array(left(label, 63), null);
    letter text;
    encoded text collate "C" := regexp_replace(left(label, 63) collate "C", '[^\x01-\x7f]', '', 'g');
    basic integer := length(encoded);
    handled integer := basic;
    current_point integer := 128;
    next_point integer;
    delta bigint := 0;
    bias integer := 72;
    rest bigint;
    step integer;
    threshold integer;
    alphabet constant text := 'abcdefghijklmnopqrstuvwxyz0123456789';
begin
    if {{ is_ascii('label') }} then
        return label;
    elsif basic > 0 then
        encoded := encoded || '-';
    end if;
    while handled < cardinality(letters) loop
        next_point := null;
        foreach letter in array letters loop
            if ascii(letter) >= current_point then
                next_point := least(next_point, ascii(letter));
            end if;
        end loop;
        delta := delta + (next_point - current_point)::bigint * (handled + 1);
        foreach letter in array letters loop
            if ascii(letter) < next_point then
                delta := delta + 1;
            elsif ascii(letter) = next_point then
                rest := delta;
                step := 36;
                loop
                    threshold := least(greatest(step - bias, 1), 26);
                    exit when rest < threshold;
                    encoded := encoded || substr(alphabet, (threshold + (rest - threshold) % (36 - threshold))::integer + 1, 1);
                    rest := (rest - threshold) / (36 - threshold);
                    step := step + 36;
                end loop;
                encoded := encoded || substr(alphabet, rest::integer + 1, 1);

                delta := delta / case when handled = basic then 700 else 2 end;
                handled := handled + 1;
                delta := delta + delta / handled;
                bias := 0;
                while delta > 455 loop
                    delta := delta / 35;
                    bias := bias + 36;
                end loop;
                bias := bias + 36 * delta / (delta + 38);
                delta := 0;
            end if;
        end loop;
        delta := delta + 1;
        current_point := next_point + 1;
    end loop;
    return 'xn--' || encoded;
end
