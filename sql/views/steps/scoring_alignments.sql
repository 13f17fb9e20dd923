-- One row per scoring of a system and utterance: its alignment. A view that starts from this, and
-- carries the scoring's columns through, reads only the scorings that a filter on any of them leaves.
select
    scorings.* exclude (run_id, is_human, signature, slice_by),
    aligned.position,
    counts.language,
    aligned.ref_tokens,
    aligned.hyp_tokens,
    aligned.ops
from steps.all_scorings as scorings
inner join base.aligned as aligned on scorings.scoring_id = aligned.scoring_id
inner join base.counts as counts on scorings.scoring_id = counts.scoring_id and aligned.position = counts.position
where counts.opens_utterance and not scorings.is_human
