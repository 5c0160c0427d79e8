{{ config(pre_hook=prefer_hash_joins()) }}

with changed_words as not materialized (
    select word from {{ changes_of(ref('int_words_counted')) }} as changed
),

-- A word counts in the region, and in the area of the pair's object. Where none changed, no pair is read.
words as (
    select
        pairs.noco_record_id,
        {{ hashed_words('concat(leads.core_words, objects.core_words)') }} as word,
        {{ area_cell('objects') }} as area
    from {{ ref('int_pairs_blocked') }} as pairs
    inner join {{ ref('int_leads_profiled') }} as leads using (noco_record_id)
    inner join {{ ref('int_objects_profiled') }} as objects using (object_number)
    where exists (select from changed_words)
)

select noco_record_id from words
where
    word in (select changed_words.word from changed_words)
    or int8xor(word, area) in (select changed_words.word from changed_words)
union
select noco_record_id from {{ ref('int_pairs_blocked') }}
where object_number in (select changed.object_number from {{ changes_of(ref('int_objects_profiled')) }} as changed)
