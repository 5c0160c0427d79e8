{%- set affirmed = "in ('yes', 'true', '1')" -%}
select
    case
        when
            tags ->> 'construction' {{ affirmed }} or tags ->> 'proposed' {{ affirmed }}
            or tags ->> 'planned' {{ affirmed }}
            or 'construction' in (tags ->> 'building', tags ->> 'landuse')
            or tags ? 'construction' and tags ->> 'construction' = {{ function('business_category') }}(tags)
            or tags ->> 'operational_status' in ('construction', 'under_construction', 'planned', 'proposed')
            then 'under_construction'
        when
            {{ tagged_date_is('start_date', '>', 'data_time') }}
            or {{ tagged_date_is('opening_date', '>', 'data_time') }}
            then 'not_yet_open'
        when
            tags ->> 'inactive' {{ affirmed }} or tags ->> 'temporarily_closed' {{ affirmed }}
            or tags ->> 'active' = 'no'
            or array[tags ->> 'operational_status', tags ->> 'status']
            && array['inactive', 'non_operational', 'not_operational', 'out_of_service', 'temporarily_closed']
            -- Closed at all hours, unless the comment says how to get in.
            or (tags ->> 'opening_hours') collate "C" ~* '^ *(24/7 |mo-su )?(closed|off) *("[^"]*")?[ ;]*$'
            and (tags ->> 'opening_hours') collate "C"
            !~* 'appoint|request|r.serv|booking|rendez|rdv|vereinbar|anfrage|cita|appuntament|afspraak'
            then 'inactive'
    end
