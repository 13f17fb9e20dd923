-- One row per scoring and utterance that runs away or is cut short.
--   runs_away: Whether the system wrote a loop or added a passage.
--   is_cut_short: Whether the system wrote nothing or dropped passages that hold a tenth of the words.
select
    scoring_columns.*,
    utterances.id as utterance_id,
    flagged.position,
    counts.language,
    flagged.runs_away,
    flagged.is_cut_short
from steps.scoring_columns
inner join steps.runaway_utterances as flagged on scoring_columns.scoring_id = flagged.scoring_id
inner join base.counts as counts on flagged.scoring_id = counts.scoring_id and flagged.position = counts.position
inner join steps.all_scorings as scorings on scoring_columns.scoring_id = scorings.scoring_id
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and flagged.position = utterances.position
where counts.opens_utterance
