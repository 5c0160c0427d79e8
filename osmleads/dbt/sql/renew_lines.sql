-- Writes the lines that differ: of the objects in a region's build, or else of the leads. A line reads
-- " cafedeparis / cafe de paris | 98000 place du casino monaco +37798067623 cafedeparis.mc info@cafedeparis.mc ".
with businesses as (
    {% if build %}
    select
        objects.osm_type::text as osm_type, objects.osm_id as id, objects.name_key, objects.phone_keys,
        objects.site_keys, objects.postcode_key, payload.name, payload.email,
        {% for field in ['address', 'city', 'postcode'] %}
        coalesce(payload.placed_values #>> '{ {{ field }}, value }', payload.{{ field }}) as {{ field }}
        {{- ',' if not loop.last }}
        {% endfor %}
    from {{ build }}.region_objects as objects
    inner join {{ shared }}.payload_keys as payload on objects.business_payload_key = payload.payload_key
    {% else %}
    select
        null::text as osm_type, lead.id, keys.name_key, keys.phone_keys, keys.site_keys, keys.postcode_key,
        lead.name, lead.email, lead.address, lead.city, lead.postcode
    from {{ shared }}.normalized_leads as keys
    inner join raw.lead on keys.noco_record_id = lead.id
    where keys.loaded_in > :since
    {% endif %}
),

wanted as materialized (
    select
        osm_type, id,
        array_to_string(
            array['', replace(name_key, ' ', ''), '/', name_key, '|']
            || {{ shared }}.words_of({{ shared }}.fold_text(concat_ws(
                ' ',
                -- The key leaves out articles and legal forms, which people type all the same.
                left(nullif(lower(name collate "C"), name_key), 200),
                case when strpos(coalesce(address, ''), city) = 0 then city end,
                case when strpos(coalesce(address, ''), postcode) = 0 then postcode end,
                nullif(postcode_key, postcode collate "C"),
                address
            )))
            || phone_keys || site_keys
            || case when email <> '' then {{ shared }}.email_keys(email) end || array[''],
            ' '
        ) as words
    from businesses
),

known as (
    select ctid as place, osm_type, id, words from {{ lines }} as line
    {% if build %}
    where region_id = :region
    {% else %}
    where region_id is null and not exists (
        select from {{ shared }}.normalized_leads where noco_record_id = line.id and loaded_in <= :since
    )
    {% endif %}
),

differing as (
    select known.place, wanted.*
    from known
    full join wanted on known.id = wanted.id and coalesce(known.osm_type, '') = coalesce(wanted.osm_type, '')
    where known.words is distinct from wanted.words
),

outdated as (
    delete from {{ lines }} where ctid = any(array(select place from differing where place is not null))
)

insert into {{ lines }} (region_id, osm_type, id, words)
select :region, osm_type, id, words from differing where words is not null
