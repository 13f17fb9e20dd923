-- One row per scoring and utterance that runs away or is cut short.
--   runs_away: Whether the system wrote a loop or added a passage.
--   is_cut_short: Whether the system wrote nothing or dropped passages that hold a tenth of the words.
select
    heads.*,
    utterances.id as utterance_id,
    found.position,
    counts.language,
    found.runs_away,
    found.is_cut_short
from _heads() as heads
inner join _runaways() as found on heads.scoring_id = found.scoring_id
inner join base.counts as counts on found.scoring_id = counts.scoring_id and found.position = counts.position
inner join _scorings() as scorings on heads.scoring_id = scorings.scoring_id
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and found.position = utterances.position
where counts.opens_utterance
