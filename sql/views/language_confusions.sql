-- One row per scoring, language of the audio and language that the system reported.
with reported as (
    select
        scorings.scoring_id,
        utterances.language,
        hypotheses.detected_language,
        count(*) as utterances,
        count(*) filter (utterances.duration < 2) as short_utterances
    from steps.all_scorings as scorings
    inner join base.hypotheses as hypotheses on scorings.run_id = hypotheses.run_id
    inner join base.utterances as utterances
        on scorings.test_set_id = utterances.test_set_id and hypotheses.position = utterances.position
    where hypotheses.detected_language is not null
    group by all
)

select
    scoring_columns.*,
    reported.* exclude (scoring_id),
    _ratio(utterances, sum(utterances) over (partition by scoring_columns.scoring_id, language)) as utterance_share,
    -- Either language of a mixed utterance is right.
    not list_has_any(_spoken_languages(language), _spoken_languages(detected_language))
    and language != 'und' as mistaken
from steps.scoring_columns
inner join reported on scoring_columns.scoring_id = reported.scoring_id
