-- The rows of `listed`, which the caller puts before this, with all that drawing them needs. Of
-- several references, an utterance has the one that was scored.
with spans as (
    select position, list({'step': step, 'steps': steps, 'cause': _cause(cause), 'char_errors': char_errors}) as spans
    from base.error_spans
    where scoring_id = $scoring and ($is_all or list_contains($positions::integer[], position))
    group by position
),

utterances as not materialized (
    from base.utterances where test_set_id = (select test_set_id from base.runs where run_id = $run)
),

shared as (select audio, true as shares_audio from utterances group by audio having count(audio) > 1)

select
    listed.*,
    audio, start, "end", channel, shares_audio,
    coalesce(spans, []) as spans,
    turns, turn_steps, hypothesis_turns, hypothesis_turn_steps,
    hypotheses.hypothesis as whole_hypothesis,
    utterances.recording as stored_recording,
    coalesce(other_references[closest], utterances.reference) as scored_reference
from listed
inner join utterances using (position)
inner join base.hypotheses using (position)
inner join base.aligned using (position)
left join spans using (position)
left join shared using (audio)
where run_id = $run and scoring_id = $scoring
