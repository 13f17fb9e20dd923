-- One row per scoring and occurrence of a row of confusions.
--   step: Where it starts in the utterance's ops, from 1, once each stretch is paired the likeliest way.
--   steps: How many steps of ops it covers.
--   cause: What the text shows, such as near_miss or word_boundary.
--   op: S if something else was written, D if it was dropped, I if it was added.
--   ref: The reference's word or phrase; NULL if it was added.
--   hyp: The system's word or phrase; NULL if it was dropped.
with all_spans as not materialized (from steps.scoring_spans)

select
    * exclude (position, language, step, steps, ref_start, cause, op, ref, hyp),
    position, language, step + 1 as step, steps, cause, op, ref, hyp
from _confusions('all_spans')
