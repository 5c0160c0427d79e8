{{ config(indexes=[{'columns': ['noco_record_id']}]) }}

-- Each check lists what stands against a deletion. It names the safe case, so that a null never passes.
with leads as not materialized (
    select * from {{ ref('lead_evidence') }}
),

markers as materialized (
    select * from {{ marker_rows() }}
),

in_the_row as (
    select leads.noco_record_id, found.safety_check, found.result, found.reason, found.subject
    from leads
    cross join lateral (
        select
            array(
                select filled from unnest(workflow_columns || other_source_columns) as filled
                where filled not in (select markers.column_name from markers)
            ) as columns
    ) as unmarked
    cross join lateral (
        values
        ('source_identity', 'unknown', 'other_source', null, source <> 'OSM' and source <> ''),
        ('source_identity', 'unknown', 'no_source', null, coalesce(source, '') = ''),
        ('source_identity', 'unknown', 'no_mapping', null, is_mapped is not true),
        ('source_identity', 'unknown', 'no_baseline', null, has_baseline is not true),
        ('row_state', 'unknown', 'trashed', null, is_trashed is not false),
        (
            'source_values', 'protected', 'others_values', array_to_string(unmarked.columns, ', '),
            unmarked.columns <> '{}'
        ),
        ('source_values', 'protected', 'added_column', null, added_columns <> '{}'),
        ('manual_edits', 'protected', 'foreign_row_meta', null, has_foreign_row_meta is not false),
        ('manual_edits', 'protected', 'commented', null, comments <> 0),
        ('manual_edits', 'unknown', 'comments_unreadable', null, comments is null)
        {%- for name in ['downstream_rows', 'campaigns'] %},
        (
            '{{ name }}', 'unknown', 'downstream_' || coalesce(downstream_state, 'unreadable'), null,
            downstream_state is distinct from 'read'
        )
        {%- endfor %}
    ) as found (safety_check, result, reason, subject, applies)
    where found.applies
),

questioned as (
    select distinct noco_record_id, {{ function('in_words') }}('kind_' || doubts.kind, null) as kind
    from leads
    inner join {{ ref('answered_doubts') }} as doubts using (noco_record_id)
    where doubts.holds_lead and doubts.decision is null and leads.twin_of is null
),

not_stale as (
    select
        leads.noco_record_id,
        presence.source_presence_state as state,
        coalesce(presence.extract_metadata_json -> 'holds', '[]') as holds
    from leads
    left join {{ ref('source_presence') }} as presence using (osm_type, osm_id)
    where leads.waives_staleness is not true and (presence.source_presence_state is distinct from 'stale_confirmed')
),

claimed as (
    select
        noco_record_id,
        reason,
        case when reason in ('marker_claims', 'generated_asset') then subject end as subject,
        string_agg(distinct field collate "C", ', ') as fields
    from {{ ref('field_claims') }}
    -- The other checks say these already.
    where reason not in ('other_source', 'no_source', 'no_baseline', 'downstream_unknown')
    group by 1, 2, 3
),

edited as (
    select distinct
        noco_record_id,
        write_class || case witness when 'created_by' then '_created' else '_edited' end as reason,
        case when write_class = 'other_scraper' then field end as subject
    from {{ ref('lead_writes') }}
    where case
        -- In a source field, its value counts only while it is there.
        when write_class = 'other_scraper' then field <> all({{ column_array(refreshed_fields()) }})
        else write_class in ('osmleads', 'scraper') is not true
    end
),

matched as materialized (
    select
        noco_record_id,
        is_in_campaign,
        table_name || ' (' || downstream_row || '), by ' || match_key as subject
    from {{ ref('downstream_matches') }}
)

select *, null::text as fields from in_the_row
union all
select noco_record_id, 'source_identity', 'protected', 'open_question', kind, null from questioned
union all
select
    noco_record_id,
    'source_staleness',
    case
        when state in ('present', 'remap_candidate') then 'protected'
        when state is not null and holds <@ '["too_few_snapshots", "too_recent", "present_in_other_region"]'
            then 'protected'
        else 'unknown'
    end,
    case when state is null then 'presence_unknown' else 'not_stale' end,
    {{ function('in_words') }}('presence_' || state, null) || coalesce(' (' || (
        select string_agg({{ function('in_words') }}('hold_' || hold, null), '; ')
        from jsonb_array_elements_text(holds) as hold
    ) || ')', ''),
    null
from not_stale
union all
select noco_record_id, 'source_values', 'protected', reason, subject, fields from claimed
union all
select leads.noco_record_id, markers.safety_check, 'protected', 'marker_set', markers.column_name, null
from leads
cross join unnest(leads.workflow_columns || leads.added_columns) as filled
inner join markers on filled = markers.column_name
union all
select noco_record_id, 'manual_edits', 'protected', reason, subject, null from edited
union all
select noco_record_id, 'downstream_rows', 'protected', 'downstream_row', subject, null from matched
union all
select noco_record_id, 'campaigns', 'protected', 'in_campaign', subject, null from matched
where is_in_campaign is not false
