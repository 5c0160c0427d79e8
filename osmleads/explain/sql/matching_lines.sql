-- The first lines that hold a wanted key. Only a pack that holds it is taken apart.
select
    pack.osm_type, line.id,
    (
        strpos(line.name, ' ' || :name || ' ') > 0 or strpos(line.sites, ' ' || :site || ' ') > 0
        or strpos(line.phones, :phone || ' ') > 0
    ) is true as is_exact
from raw.search_pack as pack
cross join lateral unnest(
    pack.ids, string_to_array(pack.names, e'\n'), string_to_array(pack.phones, e'\n'),
    string_to_array(pack.sites, e'\n')
) as line (id, name, phones, sites)
where
    (
        strpos(pack.names, :edge || :name || :edge) > 0 or strpos(pack.sites, :edge || :site || :edge) > 0
        or strpos(pack.phones, :phone || :edge) > 0
    )
    and (
        strpos(line.name, :edge || :name || :edge) > 0 or strpos(line.sites, :edge || :site || :edge) > 0
        or strpos(line.phones, :phone || :edge) > 0
    )
    and (pack.osm_type is not null or (select loaded_in from raw.lead where id = line.id) <= pack.loaded_in)
limit :lines  -- noqa: AM09
