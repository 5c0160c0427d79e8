{%- set number = first_tag('tags', ['addr:housenumber', 'addr:streetnumber', 'addr:conscriptionnumber']) -%}
{%- set street = first_tag('tags', ['addr:street', 'addr:place']) -%}
{%- set contact_number = first_tag('tags', ['contact:housenumber']) -%}
{%- set contact_street = first_tag('tags', ['contact:street', 'contact:place']) -%}
{%- set quarter = first_tag('tags', ['addr:quarter']) ~ ' || ' ~ first_tag('tags', ['addr:neighbourhood']) -%}
select
    case
        -- A building on a corner has one address and its tenant another, so the two are never mixed.
        when {{ street }} <> ''
            then btrim(
                case
                    when {{ number }} = '' and {{ contact_street }} in ('', {{ street }}) then {{ contact_number }}
                    else {{ number }}
                end || ' ' || {{ street }}
            )
        when {{ contact_street }} <> ''
            then btrim(coalesce(nullif({{ contact_number }}, ''), {{ number }}) || ' ' || {{ contact_street }})
        -- Japan numbers the blocks of a quarter, and has no street names.
        when tags ?| array['addr:housenumber', 'addr:block_number'] and ({{ quarter }}) collate "C" ~ '[\u3040-\u9fff]'
            then
                {{ quarter }}
                || concat_ws('-', nullif({{ first_tag('tags', ['addr:block_number']) }}, ''), nullif({{ number }}, ''))
        else {{ first_tag('tags', ['contact:address']) }}
    end
