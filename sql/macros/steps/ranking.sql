-- Rankings. `ids` lists scorings that were measured alike; each test set is ranked on its own.
-- A slice is one language, or '' for the overall ranking.

-- Step 1: the languages that make up each slice, and whether each system covers them all.
-- The overall slice has those that some system covers and, under a mix, that have a weight.
create or replace macro _rank_parts(ids, traffic_mix, by_language) as table
with covered as materialized (from _coverage(ids)),

mixes as (select unnest(ids) as scoring_id, traffic_mix::varchar as mix),

languages as (
    select
        test_set_id,
        language,
        arg_max(language_name, scoring_id) as language_name,
        arg_max(word_unit, scoring_id) as word_unit,
        arg_max(metrics.metric, scoring_id) as language_metric,
        max(stratum) filter (weight > 0) as stratum,
        max(weight) as weight,
        bool_or(has_output) as is_covered_by_some
    from covered
    inner join base.scoring_languages using (scoring_id, language)
    inner join steps.primary_metrics as metrics using (scoring_id, language)
    left join _mix_strata('mixes') using (scoring_id, language)
    group by test_set_id, language
),

-- A system that lacks languages may be judged in characters where the whole test set is not.
pooled as (
    select test_set_id, arg_max(metric, metric = 'wer') as pooled_metric
    from steps.primary_metrics inner join steps.all_scorings using (scoring_id)
    where language is null and list_contains(ids, scoring_id)
    group by test_set_id
),

contests as (select test_set_id as contest, scoring_id from steps.all_scorings where list_contains(ids, scoring_id)),

members as (
    select
        test_set_id,
        language,
        case when by_language then language else '' end as slice,
        not by_language and bool_or(is_covered_by_some and stratum is not null) over (partition by test_set_id) as is_weighted,
        case when is_weighted then stratum else '' end as part,
        case when is_weighted then weight else 1 end as part_weight,
        language_name,
        word_unit,
        language_metric
    from languages
    qualify by_language or (is_covered_by_some and part is not null)
)

select
    entrants.scoring_id,
    members.* exclude (part, part_weight, language_metric),
    part as stratum,
    part_weight as weight,
    case when in_phonemes then 'per' when by_language then language_metric else pooled_metric end as metric,
    bool_and(coalesce(has_output, false)) over whole as is_covered
from members
inner join pooled using (test_set_id)
inner join (from steps.all_scorings where list_contains(ids, scoring_id)) as entrants using (test_set_id)
left join covered using (scoring_id, language)
inner join (select contest, coalesce(language, '') as contested, in_phonemes from _in_phonemes('contests'))
    on contest = members.test_set_id and contested = members.slice
window whole as (partition by entrants.scoring_id, slice);

-- Step 2: the counts of the utterances that every covering system was given.
-- `parts` has rows of _rank_parts.
create or replace macro _shared_counts(parts) as table
with covering as (
    select *, count(distinct scoring_id) over (partition by test_set_id, slice) as systems
    from query_table(parts)
    where is_covered
)

select
    scoring_id, scoring_id as filter_id, slice, metric, language, stratum, weight, position, cluster_kind, cluster,
    errors, size, errors_as_written, size_as_written
from steps.metric_counts inner join covering using (scoring_id, language, metric)
qualify count(*) over (partition by test_set_id, slice, position, cluster) = systems;

-- The languages' human floors, weighted as their rates are. A slice has one only if all of them do.
create or replace macro _rank_floors(counts) as table
with sizes as (
    select scoring_id, slice, metric, language, stratum, weight, sum(size) as size
    from query_table(counts) group by all
),

members as (
    select *, weight * size / sum(size) over (partition by scoring_id, slice, stratum) as part
    from sizes where size > 0
)

select
    scoring_id,
    slice,
    case when count(disagreement) = count(*) then _sum(disagreement * part) / _sum(part) end as floor
from (
    select members.*, case metric when 'wer' then wer when 'cer' then cer else per end as disagreement
    from members left join floors using (scoring_id, language)
)
group by scoring_id, slice;

-- Step 3: each system's rate and place in each slice, the lowest rate first.
create or replace macro _rank_places(counts) as table
select
    scoring_id, test_set_id, slice, rate, low as rate_low, high as rate_high, interval_unit,
    row_number() over (partition by test_set_id, slice order by round(rate, 12), system, version) as place
from _mean_rates(counts) inner join steps.all_scorings on filter_id = scoring_id
where rate is not null;

-- Each system's rate as written in each slice, and the part of its rate that is words in a script
-- which the normalizer does not read. `counts` has rows of _shared_counts.
create or replace macro _written_rates(counts, ids) as table
with strata as (
    select scoring_id, slice, stratum, weight, sum(size) as size, _ratio(sum(errors_as_written), sum(size_as_written)) as rate
    from query_table(counts) group by all
),

unbridged as (
    select scoring_id, slice, stratum, sum(errors) as script_errors
    from _unbridged_errors(ids)
    inner join (select distinct scoring_id, slice, stratum, metric, language from query_table(counts)) using (scoring_id, metric, language)
    semi join (from query_table(counts)) using (scoring_id, slice, position)
    group by all
)

select
    scoring_id,
    slice,
    round(_sum(weight * rate) / sum(weight), 12) as rate_as_written,
    _sum(weight * coalesce(script_errors, 0) / size) / sum(weight) as script_rate
from strata left join unbridged using (scoring_id, slice, stratum)
where size > 0
group by scoring_id, slice;

-- Step 4: each rival against its slice's leader, adjusted for the number of rivals.
-- `counts` has rows of _shared_counts, `places` of _rank_places, and `failures` of _untranscribed.
create or replace macro _against_leaders(counts, places, failures) as table
with rivals as (
    select leader.scoring_id as baseline_id, rival.scoring_id as candidate_id, slice
    from (from query_table(places)) as leader
    inner join (from query_table(places)) as rival using (test_set_id, slice)
    where leader.place = 1 and rival.place > 1
),

both_counts as not materialized (
    select
        baseline_id, candidate_id, rival.slice, rival.metric, rival.stratum, rival.weight,
        rival.position, rival.cluster_kind, rival.cluster,
        leader.errors as baseline_errors, leader.size as baseline_size,
        rival.errors as candidate_errors, rival.size as candidate_size
    from rivals
    inner join (from query_table(counts)) as rival on candidate_id = rival.scoring_id and rivals.slice = rival.slice
    -- Every row has its match. An inner join could be reordered to pair each system with every other.
    left join (from query_table(counts)) as leader
        on baseline_id = leader.scoring_id and rival.slice = leader.slice
        and rival.position = leader.position and rival.cluster = leader.cluster
),

both_sums as materialized (from _sums_by_failure('both_counts', failures)),

rival_tests as (
    select tests.*, floor, (baseline_id, tests.slice) as family
    from _differences_of_sums('both_sums') as tests
    left join _rank_floors(counts) as slices on baseline_id = slices.scoring_id and tests.slice = slices.slice
)

select
    baseline_id, candidate_id, slice, difference, low, high, p_value, floor,
    _unless_reversed(verdict, difference, transcribed_difference, noise) as verdict,
    baseline_where_transcribed as leader_where_transcribed,
    candidate_where_transcribed as rate_where_transcribed
from _verdicts('rival_tests') left join _transcribed_rates('both_sums') using (baseline_id, candidate_id, slice);

-- Step 5: what `scorecard compare` says of each rival against each leader, the two taken alone.
create or replace macro _taken_alone(places, ids, failures) as table
with leader_pairs as materialized (
    select distinct least(leader.scoring_id, rival.scoring_id) as baseline_id, greatest(leader.scoring_id, rival.scoring_id) as candidate_id
    from (from query_table(places)) as leader
    inner join (from query_table(places)) as rival using (test_set_id, slice)
    where leader.place = 1 and rival.place > 1
)

-- Each may lead in some language, so one test of a pair serves both ways round.
select
    case when way = 1 then baseline_id else candidate_id end as leader_id,
    case when way = 1 then candidate_id else baseline_id end as rival_id,
    coalesce(language, '') as slice,
    way * difference as pair_difference,
    p_value as pair_p_value,
    abs(script_difference) as pair_script_difference,
    case when verdict not in ('better', 'worse') then verdict when pair_difference < 0 then 'better' else 'worse' end as pair_verdict
from _comparisons('leader_pairs', ids, failures) cross join (values (1), (-1)) as ways (way)
where scope != 'macro';

-- Every system in every slice, with the rate that it has there, if any.
create or replace macro _ranked_rates(parts, counts, places) as table
with slices as (
    select
        scoring_id,
        slice,
        any_value(metric) as primary_metric,
        case when slice = '' then null else any_value(language_name) end as language_name,
        case when count(distinct word_unit) = 1 then any_value(word_unit) end as word_unit,
        bool_or(is_weighted) as is_weighted,
        bool_and(is_covered) as is_covered
    from query_table(parts) group by scoring_id, slice
),

sampled as (
    select test_set_id, slice, count(distinct position) as given
    from base.counts inner join (from query_table(parts)) using (scoring_id, language)
    group by all
),

used as (select scoring_id, slice, count(distinct position) as utterances from query_table(counts) group by all)

select
    test_set, nullif(slice, '') as language, slices.*, system, version,
    place, rate, rate_low, rate_high, interval_unit, utterances, given - utterances as left_out
from slices
inner join steps.all_scorings using (scoring_id)
inner join sampled using (test_set_id, slice)
left join used using (scoring_id, slice)
left join (from query_table(places)) using (scoring_id, slice);

-- A gap counts only if the two taken alone show it too, so that a ranking claims nothing that
-- `scorecard compare` denies. That command does not judge a traffic mix.
create or replace macro _standings(ids, traffic_mix, by_language) as table
with its_parts as materialized (from _rank_parts(ids, traffic_mix, by_language)),
its_counts as materialized (from _shared_counts('its_parts')),
its_places as materialized (from _rank_places('its_counts')),
its_failures as materialized (from _untranscribed(ids)),
its_written as materialized (from _written_rates('its_counts', ids)),

both_tests as (
    select
        rates.*, difference, low, high, floor, leader_where_transcribed, rate_where_transcribed, pair_verdict,
        greatest(p_value, pair_p_value) as p_value,
        written.rate_as_written,
        coalesce(
            _if_most_of_gap(written.script_rate - leader.script_rate, difference, tests.verdict), pair_script_difference
        ) as script_difference,
        case
            when script_difference is not null then 'unsettled'
            when pair_verdict is null or tests.verdict = 'unsettled' then tests.verdict
            -- The leader can lose to a rival on the utterances that some third system skipped.
            when pair_verdict in ('unsettled', 'better') then 'unsettled'
            when pair_verdict = 'within_noise' or pair_difference < 0 then 'within_noise'
            when tests.verdict = 'worse' then pair_verdict
            else tests.verdict
        end as verdict
    from _ranked_rates('its_parts', 'its_counts', 'its_places') as rates
    left join _against_leaders('its_counts', 'its_places', 'its_failures') as tests
        on rates.scoring_id = tests.candidate_id and rates.slice = tests.slice
    left join _taken_alone('its_places', ids, 'its_failures') as alone
        on tests.baseline_id = leader_id and rates.scoring_id = rival_id and rates.slice = alone.slice and not is_weighted
    left join its_written as written on rates.scoring_id = written.scoring_id and rates.slice = written.slice
    left join its_written as leader on tests.baseline_id = leader.scoring_id and rates.slice = leader.slice
)

select
    * exclude (
        slice, difference, low, high, p_value, floor, verdict, pair_verdict, leader_where_transcribed, rate_where_transcribed,
        rate_as_written, script_difference
    ),
    case
        when rate is null then 'not_covered'
        when verdict = 'unsettled' then 'unsettled'
        when place = 1 or difference = 0
            then case when bool_or(verdict = 'unsettled') over (partition by test_set, slice) then 'unsettled' else 'best' end
        when verdict = 'worse' then 'behind'
        else 'tied'
    end as standing,
    difference, low, high, p_value, floor, verdict, pair_verdict, leader_where_transcribed, rate_where_transcribed,
    rate_as_written, script_difference
from both_tests;
