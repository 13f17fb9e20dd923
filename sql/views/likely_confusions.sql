-- One row per scoring, language and error as a person would pair it. Unlike in confusions, a word
-- goes with the one most like it, a split or fused word is one phrase, and loops and long passages
-- are left out.
--   cause: What the text shows, such as near_miss or word_boundary.
--   op: S if something else was written, D if it was dropped, I if it was added.
--   ref: The reference's word or phrase; NULL if it was added.
--   hyp: The system's word or phrase; NULL if it was dropped.
with all_spans as not materialized (from _spans()),

counted as (
    select
        scoring_id,
        language,
        op,
        ref,
        hyp,
        min(cause) as cause,
        count(*) as occurrences,
        count(distinct position) as utterances
    from _confused('all_spans')
    group by scoring_id, language, op, ref, hyp
)

select heads.*, counted.* exclude (scoring_id)
from _heads() as heads
inner join counted on heads.scoring_id = counted.scoring_id
