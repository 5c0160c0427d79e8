{%- set words = 'address_words' -%}
{%- set kinds = seed_lookup(words, 'word', 'kind') -%}
{%- set spellings = seed_lookup(words, 'word', 'spelling', 'spelling is not null') -%}
{%- set unit_words = seed_lookup(words, 'word', where="kind in ('unit', 'level') or spelling = 'floor'") -%}
-- street|numbers|units. Of the parts between commas, the best is the street. The others lose their words
-- (a building, a district, a country) but keep their numbers, so that different numbers are never equal.
declare
    tokens text[] collate "C";
    token text collate "C";
    following text collate "C";
    kind text collate "C";
    place integer := 0;
    town text collate "C";
    -- The part being read.
    part text collate "C" := '';
    opening_type text collate "C" := '';
    before_words text collate "C" := '';
    after_words text collate "C" := '';
    has_words boolean := false;
    has_type boolean := false;
    ends_at integer;
    is_town boolean;
    merit integer;
    -- The address so far.
    street text collate "C";
    street_merit integer := 0;
    numbers text collate "C" := '';
    waiting text collate "C" := '';
    units text collate "C" := '';
begin
    if octet_length(address) - length(address) > 3 and address collate "C" ~ '[\u3040-\u9fff]' then
        street := {{ function('block_address_key') }}(address);
        if street is not null then
            return street;
        end if;
    end if;
    tokens := {{ function('address_tokens') }}(address, postcode);
    if tokens is null then
        return null;
    end if;
    -- The last token is a comma.
    loop
        place := place + 1;
        token := tokens[place];

        if token = ',' then
            if not has_words then
                -- Numbers alone belong to the street before them, or wait for the one after.
                if street is null then
                    waiting := waiting || before_words;
                elsif numbers = '' or not before_words ~ '[0-9]{5}|^-[0-9]{2}_[0-9]{3}$' and (
                    -- Four digits are a postcode where a town follows.
                    length(before_words) <> 5 or strpos(before_words, '_') > 0 or place = cardinality(tokens)
                ) then
                    numbers := numbers || before_words;
                    street_merit := street_merit | case when before_words = '' then 0 else 4 end;
                end if;
            else
                is_town := false;
                if city <> '' and (street is not null or not has_type or ends_at < length(part)) then
                    town := coalesce(town, {{ function('place_key') }}(city));
                    is_town := coalesce(opening_type || part = town, false) and not has_type and (street is not null or after_words = '');
                end if;
                if is_town then
                    null;
                elsif street is not null and not has_type and (
                    length(before_words || after_words) > 5 or numbers <> '' and length(before_words || after_words) > 4
                ) then
                    -- A locality with its postcode; but after a mere name, it may be the street.
                    if street_merit = 1 then
                        numbers := numbers || before_words || after_words;
                    end if;
                else
                    merit := 1 + case when has_type then 2 else 0 end
                        + case when waiting || before_words || after_words = '' then 0 else 4 end;
                    if merit > street_merit then
                        street := coalesce(left(part, ends_at), part) || opening_type;
                        street_merit := merit;
                    end if;
                    -- Number first or number last: both end up after any number within the street's name.
                    numbers := numbers || after_words || waiting || before_words;
                    waiting := '';
                end if;
            end if;
            -- Without a number, no later part can be a better street, and only a unit can add to the key.
            exit when place = cardinality(tokens) or street_merit >= 3
                and array_to_string(tokens[place:], '') !~ '[0-9]' and not {{ unit_words }} ?| tokens[place:];
            part := '';
            opening_type := '';
            before_words := '';
            after_words := '';
            has_words := false;
            has_type := false;
            ends_at := null;
            continue;
        end if;

        if ascii(token) between 48 and 57 then
            following := tokens[place + 1];
            if right(token, 1) > '9' and token ~ '[0-9](st|nd|rd|th|er|ere|eme)$' then
                kind := 'ordinal';
            elsif octet_length(token) = 5 and has_words and before_words || after_words <> '' and following >= 'a' and token ~ '^[0-9]+$' then
                -- A postcode and its town, with no comma before them.
                tokens := tokens[:place - 1] || ','::text || tokens[place:];
                place := place - 1;
                continue;
            else
                -- 12 B and 12 bis, but not the N of 27 N Bridge.
                if following in ('bis', 'ter', 'quater') or octet_length(following) = 1 and following not between ',' and '9'
                    and (tokens[place + 2] = ',' or coalesce({{ kinds }} ->> following, 'particle') in ('particle', 'marker') and following <> 'y') then
                    token := token || following;
                    place := place + 1;
                end if;
                if not has_words then
                    before_words := before_words || '-' || token;
                else
                    after_words := after_words || '-' || token;
                end if;
                continue;
            end if;
        else
            kind := {{ kinds }} ->> token;
            if kind is null and not has_type and after_words = '' then
                part := part || token;
                has_words := true;
                continue;
            end if;
            following := tokens[place + 1];
        end if;

        if kind = 'closing_type' then
            token := coalesce({{ spellings }} ->> token, token);
        elsif kind is not null then
            if kind = 'ordinal' and {{ spellings }} ->> following = 'floor' then
                units := units || ' floor ' || rtrim(coalesce({{ spellings }} ->> token, token), 'stndrhem');
                place := place + 1;
                continue;
            elsif kind = 'unit' and following <> ',' and (length(following) = 1 or following ~ '^[a-z]{0,2}[0-9]') then
                units := units || ' ' || ({{ spellings }} ->> token) || ' ' || following;
                place := place + 1;
                -- Unit D-E, Flat 2 B.
                if length(tokens[place + 1]) = 1 and tokens[place + 1] >= 'a' and tokens[place + 2] = ',' then
                    place := place + 1;
                    units := units || tokens[place];
                end if;
                continue;
            elsif kind = 'level' and following = ',' or kind = 'level' and {{ spellings }} ->> following = 'floor' then
                units := units || ' floor ' || token;
                place := place + case when following = ',' then 0 else 1 end;
                continue;
            elsif kind = 'particle' and following <> ',' or kind in ('marker', 'unit') and {{ kinds }} ->> following = 'unit'
                or (kind = 'marker' or token = 'n') and ascii(following) between 48 and 57 and right(following, 2) not in ('st', 'nd', 'rd', 'th') then
                continue;
            elsif kind = 'unit' then
                -- With nothing to number, Ste is Sainte.
                if token = 'ste' then
                    token := 'st';
                    kind := 'type';
                end if;
            elsif not (length(token) = 1 and kind = 'type' and part <> '') then
                token := coalesce({{ spellings }} ->> token, token);
            end if;
        end if;

        if kind in ('type', 'closing_type') then
            -- An opening St is a saint, as in many a town's name.
            has_type := has_type or token <> 'st' or has_words;
            if not has_words then
                -- Rue Haute and Haute Rue, улица Ленина and Ленина улица.
                opening_type := token;
                has_words := true;
                continue;
            end if;
        elsif city <> '' and (after_words <> '' or has_type and opening_type = '') then
            -- The town, with no comma before it.
            town := coalesce(town, {{ function('place_key') }}(city));
            if starts_with(town, token) and starts_with(array_to_string(tokens[place:], ''), town) then
                tokens := tokens[:place - 1] || ','::text || tokens[place:];
                place := place - 1;
                continue;
            end if;
        end if;
        part := part || token;
        has_words := true;
        -- What follows Road or Street is a district, unless it is a direction or another such word.
        if kind = 'closing_type' and opening_type = '' or ends_at is not null and kind in ('type', 'direction') then
            ends_at := length(part);
        end if;
    end loop;

    if street is null or numbers = '' and (
        {{ function('place_key') }}(address) is null or {{ function('country_code') }}(street) is not null
    ) then
        return null;
    end if;
    numbers := replace(substr(numbers, 2), '_', '-');
    if strpos(numbers, '-') > 0 then
        numbers := {{ function('house_numbers') }}(numbers);
    end if;
    -- Types that are written onto the name: Hauptstraße, Kerkstraat, Marktplatz.
    street := replace(replace(replace(street, 'strasse', 'str'), 'straat', 'str'), 'platz', 'pl');
    -- Digested rather than cut, which would make different streets equal.
    if octet_length(street) > 300 then
        street := md5(street);
    end if;
    return street || '|' || numbers || '|' || replace(substr(units, 2), '_', '-');
end
