-- Each language of a pilot, the largest first. With one run, $baseline and $candidate are the same.
with pair as (from _pair($baseline, $candidate)),

paired as materialized (
    select counts.*, candidate_id as filter_id, language as slice, baseline_size as size
    from _paired_counts('pair') as counts
    semi join _metrics_of($baseline, $candidate) using (language, metric)
),

-- The mean rate of the runs that have output in the language, if either has.
rates as (
    select
        language, metric,
        _ratio(
            sum(case when scoring_id = $baseline then baseline_errors else candidate_errors end) filter (has_output),
            sum(case when scoring_id = $baseline then baseline_size else candidate_size end) filter (has_output)
        ) as rate
    from paired inner join _coverage([$baseline, $candidate]) using (language)
    group by language, metric
),

-- A whole call has a row of counts for each of its speakers, and one duration.
utterances as (
    select
        counts.language,
        coalesce(any_value(recording), min(cluster)) as call_name,
        sum(words) as words,
        any_value(texts.duration) as duration
    from base.counts as counts
    inner join steps.all_scorings using (scoring_id)
    inner join base.utterances as texts using (test_set_id, position)
    where scoring_id = $candidate
    group by counts.language, position
),

amounts as (
    select
        language,
        count(distinct call_name) as calls,
        sum(words)::bigint as words,
        -- Utterances without a duration are taken to be spoken as fast as the others.
        _ratio(sum(duration), sum(words) filter (duration is not null)) * sum(words) as seconds
    from utterances group by language
)

select
    language, language_name, script, word_unit, metric, rate, calls, words, seconds,
    clusters, interval_unit, df,
    -- Against a run with no output, the spread is that of the other run's own rate.
    case when language not in (select language from _coverage([$baseline, $candidate]) where not has_output) then spread end as spread,
    case metric when 'wer' then floors.wer when 'cer' then floors.cer else floors.per end as floor
from rates
inner join amounts using (language)
inner join (select *, slice as language from _spreads_of_differences('paired')) using (language)
inner join (from base.scoring_languages where scoring_id = $candidate) using (language)
left join (select language, wer, cer, per from floors where scoring_id = $candidate) as floors using (language)
where words > 0
order by words desc, language
