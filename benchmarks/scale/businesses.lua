-- For osm2pgsql's flex output: keeps what `load osm` keeps, with all tags and the centre of the bounding box.

local business = osm2pgsql.define_table({
    name = 'business',
    ids = { type = 'any', id_column = 'osm_id', type_column = 'osm_type' },
    columns = {
        { column = 'tags', type = 'jsonb' },
        { column = 'lat', sql_type = 'float8' },
        { column = 'lon', sql_type = 'float8' },
    },
})

local business_keys, closed_keys = {}, {}
for _, key in ipairs({ 'amenity', 'shop', 'tourism', 'office', 'craft', 'leisure', 'healthcare' }) do
    business_keys[key] = true
    for _, prefix in ipairs({ 'disused:', 'was:', 'abandoned:' }) do
        closed_keys[prefix .. key] = true
    end
end

local function is_kept(tags)
    local is_named = tags.name or tags.brand
    for key in pairs(tags) do
        if closed_keys[key] or (is_named and business_keys[key]) then
            return true
        end
    end
    return false
end

local function keep(object)
    if is_kept(object.tags) then
        local west, south, east, north = object:get_bbox()
        business:insert({
            tags = object.tags,
            lat = west and (south + north) / 2,
            lon = west and (west + east) / 2,
        })
    end
end

osm2pgsql.process_node = keep
osm2pgsql.process_way = keep
osm2pgsql.process_relation = keep
