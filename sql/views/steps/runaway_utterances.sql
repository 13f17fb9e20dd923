-- One row per scoring and utterance that runs away or is cut short. A whole call that loses a few
-- words is not cut short, so the dropped passages must hold a tenth of the utterance's words.
with _passages as (
    select
        scoring_id,
        position,
        bool_or(_runs_away(_cause(cause))) as runs_away,
        sum(ref_count) filter (_is_cut_short(_cause(cause))) as dropped_words
    from base.error_spans
    where _runs_away(_cause(cause)) or _is_cut_short(_cause(cause))
    group by scoring_id, position
)

select scoring_id, position, runs_away, coalesce(10 * dropped_words >= sum(words), false) as is_cut_short
from _passages inner join base.counts using (scoring_id, position)
group by scoring_id, position, runs_away, dropped_words
having runs_away or is_cut_short
