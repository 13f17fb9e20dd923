-- The figures that the release gate judges, on one protected slice of one scoring.
--
-- `members` names a table with the position of each utterance in the slice. Each figure comes as
-- value, low, high, clusters and interval_unit, and has no row where there is nothing to measure.
-- With `as_written`, errors are counted before anything is forgiven.

-- The utterances in one language, or in all if it is NULL. They come from the test set, so that a
-- run can neither skip nor relabel its way out.
create or replace macro _language_members(of_id, of_language) as table
select
    position,
    reference,
    duration,
    coalesce(
        scored_as,
        case slice_by when 'reference' then reference_language when 'speaker' then speaker_language end,
        language
    ) as row_language
from steps.all_scorings
inner join base.utterances using (test_set_id)
left join (
    select position, language as scored_as from base.counts where scoring_id = of_id and opens_utterance
) using (position)
where scoring_id = of_id and coalesce(row_language = of_language, true);

-- Each utterance's value of an attribute. One that the test set lacks is taken from the first run
-- that brought it.
create or replace macro _gate_labels(of_id, of_dimension) as table
select position, name, value
from base.attributes
left join (select run_id, min(arrival) as arrival from base.scorings group by run_id) using (run_id)
where name = of_dimension and test_set_id = (select test_set_id from steps.all_scorings where scoring_id = of_id)
qualify rank() over (order by arrival nulls first) = 1;

-- The rows of _language_members that are in one group, or all of them if the dimension is NULL.
-- A group is named by its value or, as in a breakdown, by its range.
create or replace macro _group_members(of_id, of_language, of_dimension, of_value, edges) as table
with _labels as (from _gate_labels(of_id, of_dimension))

from _language_members(of_id, of_language)
where case
    when of_dimension is null then true
    when of_dimension = 'duration' then of_value in (
        _duration_bucket(duration), _range_name(_range_place(duration, edges::double[]), edges::double[], ' s')
    )
    else position in (
        select position from _labels left join _cuts('_labels') using (name)
        where lower(trim(of_value)) = lower(trim(coalesce(value, '(not given)')))
            or cuts is not null and of_value = _range_name(_range_place(_as_number(value), cuts), cuts, '')
    )
end;

-- The members that a scoring really transcribed.
create or replace macro _transcribed_members(members, of_id) as table
select position from query_table(members) anti join _failed_transcripts([of_id]) using (position);

-- The metric that judges a language, or the whole sample if the language is NULL. It may be
-- another where the scoring is set against those in `baseline_ids`.
create or replace macro _gate_metric(of_id, of_language, baseline_ids := []) as table
with _gated as (select 1 as contest, unnest(list_append(baseline_ids::integer[], of_id)) as scoring_id)

select
    case
        when (select in_phonemes from _in_phonemes('_gated') where language is not distinct from of_language) then 'per'
        else coalesce(max(metric), 'wer')
    end as metric
from steps.primary_metrics
where scoring_id = of_id and language is not distinct from of_language;

-- The error rate, for max_rate.
create or replace macro _gate_rate(members, of_id, of_metric, as_written := false) as table
with _rated as (
    select
        1 as filter_id, 1 as slice, cluster_kind, cluster,
        case when as_written then errors_as_written else errors end as errors,
        case when as_written then size_as_written else size end as size
    from steps.metric_counts
    where scoring_id = of_id and metric = of_metric and position in (select position from query_table(members))
)

select rate as value, low, high, clusters, interval_unit from _rates('_rated') where size > 0 and rate is not null;

-- The share of decisive elements that are intact, for each element_type and, where that is NULL,
-- for all. `with_one_lost` counts the first as lost, to show whether one loss would decide.
create or replace macro _gate_intact_rates(members, of_id, with_one_lost) as table
with _spoken as (
    select *, unnest([element_type, null]) as slice from base.element_results
    where scoring_id = of_id and outcome != 'unspoken' and position in (select position from query_table(members))
),

_outcomes as (
    select
        1 as filter_id, slice, cluster_kind, cluster,
        outcome = 'intact' and not (with_one_lost and row_number() over (partition by slice order by position, cluster) = 1) as hit
    from _spoken
)

select slice as element_type, share as value, low, high, clusters, interval_unit from _shares('_outcomes');

-- The share of utterances that run away, among those with a transcript: a blank cannot run away.
create or replace macro _gate_runaway_share(members, of_id) as table
with _trials as (
    select
        1 as filter_id, 1 as slice, cluster_kind, cluster,
        position in (select position from steps.runaway_utterances where scoring_id = of_id and runs_away) as hit
    from base.counts
    where scoring_id = of_id and opens_utterance
        and position in (select position from query_table(members))
        and position in (select position from base.aligned where scoring_id = of_id and hyp_tokens != '')
)

select share as value, low, high, clusters, interval_unit from _shares('_trials', is_rare := true);

-- How many speakers say something. There is no row without speaker labels.
create or replace macro _gate_speakers(members, of_id) as table
select count(distinct cluster) filter (words > 0) as speakers
from base.counts
where scoring_id = of_id and cluster_kind = 'speaker' and position in (select position from query_table(members))
having count(*) > 0;

-- The candidate's rate minus the baseline's, for max_regression.
create or replace macro _gate_regression(members, old_id, new_id, of_metric, as_written := false) as table
with _gated_pair as (from _pair(old_id, new_id)),

_gated_counts as (
    select *, 1 as slice from _paired_counts('_gated_pair', as_written := as_written)
    where metric = of_metric and position in (select position from query_table(members))
)

select baseline, candidate, difference, low, high, clusters, interval_unit from _differences('_gated_counts');

-- How far each candidate's rate is above its baseline's, with no interval, so that a long history
-- takes one query. `pairs` has baseline_id and candidate_id. As with max_regression, the worse
-- stands of the whole slice and of what the baseline transcribed.
create or replace macro _gate_rises(members, pairs, of_metric, as_written := false) as table
with _baseline_failures as (
    select scoring_id as baseline_id, position, true as is_failed
    from _failed_transcripts((select list(distinct baseline_id) from query_table(pairs)))
),

_sums as (
    select
        baseline_id,
        candidate_id,
        only_transcribed,
        _ratio(sum(baseline_errors), sum(baseline_size)) as baseline,
        _ratio(sum(candidate_errors), sum(candidate_size)) as candidate
    from _paired_counts(pairs, as_written := as_written)
    left join _baseline_failures using (baseline_id, position)
    cross join (values (false), (true)) as scopes (only_transcribed)
    where metric = of_metric and position in (select position from query_table(members))
        and (is_failed is null or not only_transcribed)
    group by baseline_id, candidate_id, only_transcribed
)

select *, candidate - baseline as difference
from _sums
where difference is not null
qualify row_number() over (partition by baseline_id, candidate_id order by difference desc, only_transcribed) = 1;
