-- One row per scoring and stretch of words that its normalizer forgave. An utterance's errors here
-- and in utterance_scores add up to its errors as written.
--   token: Where the stretch starts among the utterance's ref_tokens, from 1.
--   said: The reference's tokens, joined by spaces; empty if the system added the words.
--   written: The system's own tokens, joined by spaces; empty if it left the words out.
--   errors: The word errors that the stretch has as written.
--   char_errors: The edit distance in characters between said and written.
select
    scorings.* exclude (run_id, test_set_id, is_human, signature, slice_by),
    utterances.id as utterance_id,
    stretches.position,
    counts.language,
    stretches.ref_start + 1 as token,
    stretches.kind,
    stretches.said,
    stretches.written,
    stretches.errors,
    stretches.char_errors
from steps.all_scorings as scorings
inner join base.forgiven_stretches as stretches on scorings.scoring_id = stretches.scoring_id
inner join base.counts as counts on scorings.scoring_id = counts.scoring_id and stretches.position = counts.position
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and stretches.position = utterances.position
where counts.opens_utterance and not scorings.is_human
