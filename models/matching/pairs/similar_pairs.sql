{{ config(pre_hook=prefer_hash_joins()) }}

with weights as materialized (
    {{ weights_in_a_row(ref('score_weights')) }}
),

alone as (
    select
        compared.noco_record_id,
        compared.object_number,
        compared.distance_m,
        barred.osm_id is not null as is_barred,
        weights.base_weight + {{ weighed_sum(pair_features()) }} as own_odds
    from {{ ref('pair_features') }} as compared
    cross join weights
    left join {{ ref('barred_pairs') }} as barred using (noco_record_id, osm_type, osm_id)
    {{ computed_once() }}
),

-- A pair that a person has parted is nobody's rival.
with_rivals as (
    select
        *,
        max(own_odds) filter (where not is_barred) over (
            partition by noco_record_id rows between unbounded preceding and unbounded following exclude current row
        ) - own_odds as other_objects_edge,
        max(own_odds) filter (where not is_barred) over (partition by object_number) - own_odds as other_leads_edge
    from alone
    where own_odds >= -8
),

-- Better means by one in log-odds: nearly three times as likely.
rivalled as (
    select
        *,
        coalesce(other_objects_edge <= -1, true) and coalesce(other_leads_edge <= 0, true) as each_others_best,
        coalesce(abs(other_objects_edge) < 1, false) as equal_object,
        coalesce(other_objects_edge >= 1, false) as better_object,
        coalesce(other_leads_edge >= 1, false) as better_lead
    from with_rivals
),

scored as (
    select
        rivalled.*,
        1 / (1 + exp(-greatest(-30, least(30, own_odds + {{ weighed_sum(rival_features()) }})))) as score
    from rivalled
    cross join weights
),

ordered as (
    select
        *,
        row_number() over (
            partition by noco_record_id order by score desc, distance_m asc, object_number asc
        ) as place,
        count(*) filter (where not better_object) over (partition by noco_record_id) as front_runners
    from scored
),

best as (
    select
        compared.*,
        ordered.score,
        ordered.place,
        ordered.each_others_best,
        ordered.equal_object,
        ordered.better_object,
        ordered.better_lead,
        coalesce(opposed.objections, '{}') as objections,
        -- The labelled pairs hold few moves, rebrands and other scripts, so the score underrates these. A duplicate
        -- costs more than a question, but only for the lead's best object, and only if no other lead fits it better.
        case
            when ordered.better_object or ordered.better_lead or ordered.front_runners > 3 then null
            when compared.other_town or compared.other_category then null
            when
                (compared.same_phone or compared.same_website) and compared.name_within >= 0.8
                and case
                    when compared.has_branches
                        then coalesce(compared.distance_m <= 1000, compared.other_street is not true)
                    else compared.distance_m <= 5000 or compared.distance_m is null or compared.same_city
                end
                then 'may_have_moved'
            when
                (compared.same_phone or compared.same_website) and (compared.nearby or compared.same_address)
                or compared.same_phone and compared.has_branches is not true
                and compared.distance_m is null and compared.other_street is not true
                then 'may_be_renamed'
            when compared.other_phone or compared.other_website then null
            when
                compared.same_name and compared.other_street is not true
                and coalesce(compared.distance_m <= 1000, compared.far_from_the_address is not true)
                then 'may_be_same_branch'
            when
                (compared.same_spot or compared.same_address) and compared.same_category and ordered.each_others_best
                and compared.other_street is not true and compared.other_house_number is not true
                and compared.other_unit is not true
                then 'same_trade_on_spot'
        end as caution
    from ordered
    inner join {{ ref('pair_features') }} as compared using (noco_record_id, object_number)
    left join {{ ref('exact_pairs') }} as opposed using (noco_record_id, object_number)
    where ordered.place <= 3
)

select
    noco_record_id,
    osm_type,
    osm_id,
    case when nearby then 7 else 8 end as match_rank,
    round(score::numeric, 3) as score,
    place::integer as place,
    array_remove(array[
        case
            when same_name then 'same_name'
            when name_likeness >= 0.5 or same_beginning or respelled_name then 'similar_name'
            when name_likeness >= 0.2 then 'partly_similar_name'
            else 'different_name'
        end,
        name_used,
        case when has_namesakes > 0 then 'has_namesakes' end,
        case when other_department then 'other_department' when other_numeral then 'other_numeral' end,
        case when nearby then 'nearby' when far_apart then 'far_apart' end,
        address_verdict,
        case when near_the_address then 'near_the_address' when far_from_the_address then 'far_from_the_address' end,
        case when other_unit then 'other_unit' end,
        case when same_postcode then 'same_postcode' when other_postcode then 'other_postcode' end,
        case when same_city then 'same_city' when not same_city then 'other_city' end,
        case when same_phone then 'same_phone' when other_phone then 'other_phone' end,
        case when same_website then 'same_website' when other_website then 'other_website' end,
        case when other_page then 'other_page' end,
        case when other_category then 'other_category' end,
        case when objections[1] in ('better_namesake', 'unplaced_branch') then objections[1] end
    ] || caution, null) as reasons,
    {{ listed_weights() }} as weights,
    caution,
    round(distance_m::numeric, 1)::float8 as distance_m
from best
cross join weights
where score >= 0.003 or caution is not null or objections <> '{}' or place = 1 and (same_phone or same_spot)
