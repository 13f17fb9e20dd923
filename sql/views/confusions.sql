-- One row per scoring, language and error: a word mistaken for another, dropped or added. A word is
-- paired with the one most like it, a split or fused word is one phrase, and loops and long passages
-- are left out. These are the counts that the site shows.
--   cause: What the text shows, such as near_miss or word_boundary.
--   op: S if something else was written, D if it was dropped, I if it was added.
--   ref: The reference's word or phrase; NULL if it was added.
--   hyp: The system's word or phrase; NULL if it was dropped.
with all_spans as not materialized (from steps.scoring_spans)

select
    * exclude (position, step, steps, ref_start, cause, op, ref, hyp),
    op,
    ref,
    hyp,
    min(cause) as cause,
    count(*) as occurrences,
    count(distinct position) as utterances
from _confusions('all_spans')
group by all
