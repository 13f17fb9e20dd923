-- The positions of the $most utterances with most errors in each language, by its primary metric.
-- Counts alone keep a large run's text out of the sort.
with utterances as (
    select
        position,
        language,
        sum(case when primary_metric = 'cer' then char_errors else substitutions + deletions + insertions end) as errors
    from base.counts inner join base.scoring_languages using (scoring_id, language)
    where scoring_id = $scoring
    group by position, language
)

select position from utterances
where errors > 0
qualify row_number() over (partition by language order by errors desc, position) <= $most
