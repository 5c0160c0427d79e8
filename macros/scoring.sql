{# The columns of `pair_features` that the score weighs. Each has a row in the seed `score_weights`. #}
{% macro pair_features() -%}
    {{ return([
        'same_name', 'respelled_name', 'same_beginning', 'name_likeness', 'name_within', 'rare_shared_word',
        'shared_words', 'rare_differing_words', 'other_department', 'other_numeral', 'has_namesakes',
        'same_address', 'similar_address', 'same_street', 'same_house_number', 'other_house_number', 'other_street',
        'other_unit', 'other_postcode', 'other_district', 'other_town',
        'at_the_address', 'near_the_address', 'far_from_the_address', 'same_spot', 'close_by', 'nearby', 'far_apart',
        'same_phone', 'other_phone', 'same_website', 'other_website', 'other_page', 'other_category',
    ]) }}
{%- endmacro %}


{# What `similar_pairs` adds, once it has weighed each pair by itself. #}
{% macro rival_features() -%}
    {{ return(['each_others_best', 'equal_object', 'better_object', 'better_lead']) }}
{%- endmacro %}


{# A feature from 0 to 1. Most are true or false, and what could not be compared counts for nothing. #}
{% macro feature_value(feature) -%}
    {%- set is_graded = feature in [
        'name_likeness', 'name_within', 'rare_shared_word', 'shared_words', 'rare_differing_words', 'has_namesakes'
    ] -%}
    coalesce({{ feature }}{{ '::integer' if not is_graded }}, 0)
{%- endmacro %}


{% macro weighed_sum(features) -%}
    {%- for feature in features %}
        {{ '+ ' if not loop.first }}{{ feature_value(feature) }} * weights.{{ feature }}_weight
    {%- endfor %}
{%- endmacro %}


{# The evidence that holds, as a list of {feature, says, value, weight}. The weights add up to the log-odds. #}
{% macro listed_weights() -%}
    to_jsonb(array_remove(array[
        weights.base_entry
        {%- for feature in pair_features() + rival_features() %},
        case {{ feature_value(feature) }}
            when 0 then null
            when 1 then weights.{{ feature }}_entry
            else weights.{{ feature }}_entry || jsonb_build_object(
                'value', round({{ feature_value(feature) }}::numeric, 2),
                'weight', round(({{ feature_value(feature) }} * weights.{{ feature }}_weight)::numeric, 2)
            )
        end
        {%- endfor %}
    ], null))
{%- endmacro %}


{# The seed as one row: a `_weight` and an `_entry` of the list for each feature. #}
{% macro weights_in_a_row(seed) -%}
    select
        {%- for feature in ['base'] + pair_features() + rival_features() %}
        coalesce(max(weight) filter (where feature = '{{ feature }}'), 0) as {{ feature }}_weight,
        jsonb_agg(jsonb_build_object('feature', feature, 'says', says, 'value', 1, 'weight', round(weight::numeric, 2)))
        filter (where feature = '{{ feature }}') -> 0 as {{ feature }}_entry{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ seed }}
{%- endmacro %}


{% test each_feature_once(model) %}
    select coalesce(seed.feature, known) as feature
    from {{ model }} as seed
    full join unnest(array{{ ['base'] + pair_features() + rival_features() }}) as known on seed.feature = known
    group by coalesce(seed.feature, known)
    having count(*) <> 1 or count(known) <> 1 or count(*) filter (where abs(seed.weight) <= 100) <> 1
{% endtest %}
