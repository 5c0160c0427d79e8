{#
    A seed as a jsonb literal, so that a function stays immutable and reads no table.
    `key` and `value` are SQL over the seed's columns, and those that `joined` adds.
#}
{% macro seed_lookup(seed, key, value='true', where='true', joined='') -%}
    {%- set rows = query_seed(seed,
        'quote_literal(coalesce(jsonb_object_agg(' ~ key ~ ', ' ~ value ~ ' order by (' ~ value ~ ')::text collate "C"), \'{}\'))',
        joined ~ ' where (' ~ where ~ ') and ' ~ key ~ ' is not null'
    ) -%}
    {{ rows[0] if rows else "'{}'" }}::jsonb
    {%- if execute and not rows %} /* empty until `dbt seed` has built {{ seed }} */{% endif %}
{%- endmacro %}


{#
    One column of a query on a seed, while the SQL is compiled. It reads the seed that was built, in a unit test too.
    Before the first `dbt seed` there is nothing to read, which docs and linters can live with.
#}
{% macro query_seed(name, selected, clauses='') -%}
    {%- if not execute -%}
        {%- do ref(name) -%}
        {{ return([]) }}
    {%- endif -%}
    {%- set seed = api.Relation.create(target.database, generate_schema_name('shared', none) | trim, name) -%}
    {%- if flags.WHICH not in ('build', 'run', 'retry') and load_relation(seed) is none -%}
        {%- do exceptions.warn('The seed ' ~ name ~ ' is not built, so its values are missing from this SQL; run `dbt seed`.') -%}
        {{ return([]) }}
    {%- endif -%}
    {{ return(run_query('select ' ~ selected ~ ' from ' ~ seed ~ ' as seed ' ~ clauses).columns[0].values() | list) }}
{%- endmacro %}


{# For `joined`: a row for each member of a seed's column that lists several, separated by `|`. #}
{% macro listed_in(column, member) -%}
    {{ return(
        " cross join lateral (select btrim(string_to_table(" ~ column ~ ", '|')) as " ~ member ~ ") as " ~ member ~ "_list"
    ) }}
{%- endmacro %}
