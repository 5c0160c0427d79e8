declare
    address text collate "C";
    domains text[] collate "C" := '{}';
begin
    foreach address in array {{ function('email_keys') }}(email) loop
        if {{ function('shared_host_of') }}(split_part(address, '@', 2)) is null then
            domains := domains || split_part(address, '@', 2);
        end if;
    end loop;
    if cardinality(domains) > 1 then
        domains := {{ sorted_set('domains') }};
    end if;
    return domains;
end
