-- One row per scoring and run of errors that have one cause. Every error is in exactly one row.
--   step: Where the span starts in the utterance's ops, from 1, as in alignments.
--   steps: How many steps of ops it covers.
--   said: The reference's tokens, joined by spaces; empty if the words were added.
--   written: The system's tokens, joined by spaces; empty if the words were dropped.
--   errors: The word errors in the span.
--   char_errors: The span's part of the utterance's character errors.
with all_spans as not materialized (from steps.scoring_spans)

select
    spans.* exclude (
        position, language, step, steps, cause, said, written, errors, char_errors,
        ref_start, ref_count, hyp_start, hyp_count
    ),
    utterances.id as utterance_id,
    spans.position,
    spans.language,
    spans.step + 1 as step,
    spans.steps,
    spans.cause,
    spans.said,
    spans.written,
    spans.errors,
    spans.char_errors
from _spans_with_text('all_spans') as spans
inner join steps.all_scorings as scorings on spans.scoring_id = scorings.scoring_id
inner join base.utterances as utterances
    on scorings.test_set_id = utterances.test_set_id and spans.position = utterances.position
