models:
  - name: reused_ids
    description: >
      One row for each mapped lead whose object carries, or last carried, another business: an unlike name, or a trade
      that conflicts. A respelling, another of its own names or a like trade is no other business.
    data_tests:
      - grain:
          arguments:
            columns: [noco_record_id]
    columns:
      - name: noco_record_id
        description: "{{ doc('noco_record_id') }}"
      - name: osm_type
        description: "{{ doc('osm_type') }}"
      - name: osm_id
        description: "{{ doc('osm_id') }}"
      - name: is_in_use
        description: The other business is there today, so a person is asked.
      - name: reason
        description: Whether the name or the trade changed, in the words that a reviewer sees.
      - name: is_rebrand
        description: The object has the lead's name as `old_name`, and keeps its trade and its site or phone.
      - name: details
        description: >
          The name that was known, the object's values today, and under `compared` the values that an answer depends
          on.

unit_tests:
  - name: an_id_is_reused_by_another_name_or_trade
    description: >
      Not by a respelling (1), by one of its own names (3, 4) or by a like trade (9). But by a new name (2), even where a
      mapper left `name:en` behind (5), and by another trade (8). With `old_name` it is a rebrand if the site stays (6),
      and may be a new tenant if not (7).
    model: reused_ids
    given:
      - input: ref('lead_baselines')
        format: sql
        rows: |
          select
              noco_record_id, jsonb_build_object('business_name', tags ->> 'name') as evidence,
              jsonb_build_object('category', tags ->> 'amenity', 'raw_tags_json', tags::text) as field_values
          from (values
              (1, '{"name": "Michelangelo"}'),
              (2, '{"name": "McCarthy"}'),
              (3, '{"name": "Blue Door", "name:ja": "青い扉"}'),
              (4, '{"name": "Blue Door"}'),
              (5, '{"name": "Blue Door", "name:en": "Blue Door"}'),
              (6, '{"name": "Blue Door"}'),
              (7, '{"name": "Blue Door"}'),
              (8, '{"name": "Alba", "amenity": "bank"}'),
              (9, '{"name": "Alba"}')
          ) as given (noco_record_id, written)
          cross join lateral (select '{"amenity": "cafe"}' || written::jsonb as tags) as tagged
      - input: ref('object_payloads')
        format: sql
        rows: |
          select
              'MC' as country,
              'node' as osm_type, osm_id, '{"amenity": "cafe"}' || written::jsonb as tags, true as is_live,
              false as is_closed, true as is_live_business, true as was_business, name_key,
              written::jsonb ->> 'name' as name, array['site ' || osm_id] as site_keys, '{}'::text[] as phone_keys,
              case when osm_id in (6, 7) then array['blue door'] end as old_name_keys
          from (values
              (1, '{"name": "Le Michel-Angelo"}', 'michel angelo'),
              (2, '{"name": "Trinity"}', 'trinity'),
              (3, '{"name": "青い扉"}', '青い扉'),
              (4, '{"name": "青い扉", "name:en": "Blue Door"}', '青い扉'),
              (5, '{"name": "Trinity", "name:en": "Blue Door"}', 'trinity'),
              (6, '{"name": "Orion", "old_name": "Blue Door"}', 'orion'),
              (7, '{"name": "Orion", "old_name": "Blue Door"}', 'orion'),
              (8, '{"name": "Alba"}', 'alba'),
              (9, '{"name": "Alba", "amenity": "restaurant"}', 'alba')
          ) as given (osm_id, written, name_key)
      - input: ref('region_leads')
        format: sql
        rows: |
          select generate_series(1, 9) as noco_record_id, null::text as name_key, array['site 6'] as site_keys, '{}'::text[] as phone_keys
      - input: ref('lead_mappings')
        format: sql
        rows: select number as noco_record_id, 'node' as osm_type, number as osm_id from generate_series(1, 9) as number
    expect:
      rows:
        - {noco_record_id: 2, is_rebrand: false, reason: new_name}
        - {noco_record_id: 5, is_rebrand: false, reason: new_name}
        - {noco_record_id: 6, is_rebrand: true, reason: "new_name_keeps_old"}
        - {noco_record_id: 7, is_rebrand: false, reason: "new_name_keeps_old"}
        - {noco_record_id: 8, is_rebrand: false, reason: new_trade}
