{# The select list from name_key to category_group. `country` is an ISO code, and is not part of the list. #}
{% macro match_keys(name, website, phone, address, city, postcode, category, country) -%}
    {{ function('name_key') }}({{ name }}) collate "C" as name_key,
    {{ function('site_keys') }}({{ website }}) collate "C" as site_keys,
    {{ function('phone_keys') }}({{ phone }}, {{ country }}) collate "C" as phone_keys,
    {{ function('address_key') }}(
        {{ function('local_address') }}({{ address }}, {{ country }}), {{ city }}, {{ postcode }}
    ) collate "C" as address_key,
    {{ function('place_key') }}({{ city }}) collate "C" as city_key,
    {{ function('postcode_key') }}({{ postcode }}) collate "C" as postcode_key,
    {{ function('category_group') }}({{ category }}) collate "C" as category_group
{%- endmacro %}


{# An object's names beyond `name_key`, which no hash and no tombstone holds. #}
{% macro name_columns(relation) -%}
    {{ relation }}.name_keys, {{ relation }}.old_name_keys, {{ relation }}.loose_name_keys
{%- endmacro %}


{# The seed `letters` of one kind, as a jsonb literal from letter to spelling. #}
{% macro letter_lookup(kind) -%}
    {{ seed_lookup(
        'letters', 'letter', 'spelling', "kind = '" ~ kind ~ "'",
        "cross join unnest(string_to_array(letters, null), string_to_array(spellings, ' ')) as pairs (letter, spelling)"
    ) }}
{%- endmacro %}


{# The seed `name_words` of these kinds, as a jsonb literal from the folded word, or from `key`, to `value`. #}
{% macro name_word_lookup(kinds, key='folded', value='true') -%}
    {{ seed_lookup(
        'name_words', key, value, "kind in ('" ~ kinds | join("', '") ~ "')",
        'cross join ' ~ function('fold_text') ~ '(word) as folded'
    ) }}
{%- endmacro %}


{# A letter of a script that puts no spaces between words, or in Korean names few: from Thai to Han. #}
{% macro unspaced_letter() -%}
    '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7a3]'
{%- endmacro %}


{# Every ASCII character but letters, digits and the space. In folded text, all the rest are letters. #}
{% macro punctuation() -%}
    '[\x01-\x1f!-/:-@[-`{-\x7f]'
{%- endmacro %}


{% macro is_ascii(text) -%}
    (octet_length({{ text }}) = length({{ text }}))
{%- endmacro %}


{# What people and scrapers type where they have no value, as folded words without spaces. #}
{% macro is_placeholder(key) -%}
    ({{ key }} in ('', 'na', 'null', 'none', 'nan', 'unknown', 'undefined', 'unnamed', 'noname'))
{%- endmacro %}


{# What people type where a form wants a phone: one digit over and over, or counting. #}
{% macro is_filler_number(digits) -%}
    (
        right({{ digits }}, 7) = repeat(right({{ digits }}, 1), least(length({{ digits }}), 7))
        -- In East Asia businesses pay for a row of eights.
        and (right({{ digits }}, 1) <> '8' or btrim({{ digits }}, '8') = '')
        or (length({{ digits }}) > 7 or starts_with({{ digits }}, '123')) and strpos('01234567890 9876543210', {{ digits }}) > 0
    )
{%- endmacro %}


{# Without the marks that come along when text is copied from a page, and that nobody sees. #}
{% macro visible(text) -%}
    regexp_replace({{ text }} collate "C", '[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]', '', 'g')
{%- endmacro %}


{# Sorted and without repeats, so that the order in which values were typed does not show. #}
{% macro sorted_set(keys) -%}
    array(select distinct member collate "C" from unnest({{ keys }}) as member order by 1)
{%- endmacro %}


{# The share of trigrams that two signatures have in common (Dice), from 0 to 1. #}
{% macro trigram_overlap(first, second) -%}
    (2.0::float8 * bit_count({{ first }} & {{ second }}) / nullif(bit_count({{ first }}) + bit_count({{ second }}), 0))
{%- endmacro %}


{#
    Ends a CTE whose columns are computed once, not wherever they are used. Quoted, the zero is
    a bigint from the start, and the planner still runs the query in parallel.
#}
{% macro computed_once() -%}
    offset '0'
{%- endmacro %}


{# Lower case in any script, ready for patterns and sorting that no locale changes. #}
{% macro unicode_lower(text) -%}
    ({{ function('lower_text') }}({{ text }}) collate "C")
{%- endmacro %}
