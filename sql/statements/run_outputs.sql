-- What a run ($2) gave for each utterance of its revision ($1).
select id, hypothesis, detected_language, latency
from base.utterances
inner join base.hypotheses using (position)
where test_set_id = $1 and run_id = $2
