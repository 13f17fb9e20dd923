-- The table that `scorecard compare` prints.

-- The words and the human floor of each row of a comparison (baseline_id, candidate_id, slice). An
-- average has a floor only if all its languages have one. `members` has rows of _pair_rows.
create or replace macro _scope_floors(members, ids, as_written := false) as table
with _sizes as (
    select scoring_id, language, metric, sum(size) as size, sum(size) filter (metric = 'wer') as words
    from steps.metric_counts where list_contains(ids, scoring_id) group by all
),

_disagreements as (
    select
        humans.scoring_id, language, metric,
        _ratio(
            sum(case when as_written then errors_as_written else errors end),
            sum(case when as_written then size_as_written else size end)
        ) as rate
    from steps.human_scorings as humans
    inner join steps.metric_counts as counts on humans.human_id = counts.scoring_id
    where list_contains(ids, humans.scoring_id)
    group by humans.scoring_id, language, metric
),

_weighted as (
    select
        *,
        case when slice.scope = 'micro' then size else 1 end as part,
        max(words) over (partition by scoring_id, language) as all_words
    from _sizes left join (select *, candidate_id as scoring_id from query_table(members)) using (scoring_id, language, metric)
    left join _disagreements using (scoring_id, language, metric)
)

select
    baseline_id,
    candidate_id,
    slice,
    sum(all_words)::bigint as words,
    case when count(distinct word_unit) = 1 then any_value(word_unit) end as word_unit,
    case when count(rate) = count(*) then _sum(rate * part) / sum(part) end as floor
from _weighted
where size > 0 and slice is not null
group by baseline_id, candidate_id, slice;

-- The table of `scorecard compare` for each of `pairs`, whose scorings are all in `ids`. Whatever
-- else says which of two systems is better reads it here, so that the answers agree.
-- `failures` has their rows of _untranscribed. With `as_written`, nothing is forgiven.
-- Gives baseline_id, candidate_id and the columns of paired_differences.
--
-- A language in which a side gave no output has no rate for that side. The averages are then over
-- the other languages, and name no winner if only one side lacks it.
create or replace macro _comparisons(pairs, ids, failures, as_written := false) as table
with _silent as materialized (select scoring_id, language from _coverage(ids) where not has_output),

_row_members as materialized (from _pair_rows(pairs)),

-- The utterances are summed once, by language. The averages are made from those few sums.
_language_counts as not materialized (
    select counts.*, counts.language as slice, 1 as stratum, 1 as weight
    from _paired_counts(pairs, as_written := as_written) as counts
    semi join _row_members using (baseline_id, candidate_id, language, metric)
),

_row_sums as materialized (
    select
        sums.* replace (table_rows.slice as slice, table_rows.stratum as stratum),
        table_rows.is_across_scripts,
        baseline.language is null as baseline_covers,
        candidate.language is null as candidate_covers
    from _sums_by_failure('_language_counts', failures) as sums
    inner join _row_members as table_rows
        on sums.baseline_id = table_rows.baseline_id and sums.candidate_id = table_rows.candidate_id
        and sums.slice = table_rows.language and sums.metric = table_rows.metric
    left join _silent as baseline on sums.baseline_id = baseline.scoring_id and sums.slice = baseline.language
    left join _silent as candidate on sums.candidate_id = candidate.scoring_id and sums.slice = candidate.language
),

_in_common as not materialized (from _row_sums where baseline_covers and candidate_covers),

_table_rows as (
    select
        baseline_id, candidate_id, slice, metric,
        bool_or(baseline_covers != candidate_covers) or not bool_or(baseline_covers and baseline_size > 0) as is_uncovered,
        case when slice.scope = 'language' and bool_and(baseline_covers) then _ratio(sum(baseline_errors), sum(baseline_size)) end as baseline_alone,
        case when slice.scope = 'language' and bool_and(candidate_covers) then _ratio(sum(candidate_errors), sum(candidate_size)) end as candidate_alone
    from _row_sums
    group by baseline_id, candidate_id, slice, metric
),

_row_tests as (
    select
        *,
        (baseline_id, candidate_id, _family(slice.scope, count(*) over (partition by baseline_id, candidate_id), 2)) as family
    from _table_rows
    inner join _scope_floors('_row_members', ids, as_written := as_written) using (baseline_id, candidate_id, slice)
    left join _differences_of_sums('_in_common') using (baseline_id, candidate_id, slice, metric)
    where is_uncovered or difference is not null
)

select
    baseline_id, candidate_id, slice.scope, slice.language, slice.label, metric,
    coalesce(baseline, baseline_alone) as baseline,
    coalesce(candidate, candidate_alone) as candidate,
    difference, low, high, p_value, floor,
    case
        when is_uncovered then 'not_covered'
        when _if_most_of_gap(script_part, difference, verdict) is not null then 'unsettled'
        else _unless_reversed(verdict, difference, transcribed_difference, noise)
    end as verdict,
    clusters,
    interval_unit,
    words,
    word_unit,
    baseline_where_transcribed,
    candidate_where_transcribed,
    case when not is_uncovered then _if_most_of_gap(script_part, difference, tests.verdict) end as script_difference
from _verdicts('_row_tests') as tests
left join (from _script_parts('_row_members', ids, '_in_common') where not as_written) using (baseline_id, candidate_id, slice)
left join _transcribed_rates('_in_common') using (baseline_id, candidate_id, slice);
