-- The $each_way utterances that gained most errors, then those that lost most, each in its
-- language's metric. Between languages, a character or phoneme error weighs what a character is of a word.
with utterances as (
    select
        position, language, metric,
        sum(baseline_errors)::bigint as baseline_errors,
        sum(candidate_errors)::bigint as candidate_errors
    from _scoped_counts($baseline, $candidate)
    where slice.scope = 'language'
    group by all
),

lengths as (
    select language, coalesce(_ratio(sum(words), sum(chars)), 1) as words_per_char
    from base.counts
    where scoring_id = $candidate
    group by language
),

changes as (
    select
        utterances.*,
        (candidate_errors - baseline_errors)
        * case when metric != 'wer' and words_per_char > 0 then words_per_char else 1 end as change
    from utterances inner join lengths using (language)
)

select * exclude (change) from changes
where change != 0
qualify row_number() over (partition by change > 0 order by abs(change) desc, position) <= $each_way
order by change < 0, abs(change) desc, position
