-- Failed requests, and what a comparison looks like without them.

create or replace macro _right_words(ops) as strlen(ops) - strlen(replace(ops, 'C', ''));
create or replace macro _hyp_words(ops) as strlen(regexp_replace(ops, '[^CSI]', '', 'g'));

-- The utterances (scoring_id, position) that these scorings did not really transcribe. A failed
-- request is recorded as such, as nothing, or as a stand-in such as "N/A". A stand-in has under a
-- third of its words right, and is either written for three different references or far shorter
-- than the reference.
create or replace macro _failed_transcripts(ids) as table
-- An earlier release scored an error's text, so a failed request may have tokens.
with _recorded_failures as (
    select scoring_id, position from base.hypotheses inner join base.scorings using (run_id)
    where failed and scoring_id in (select unnest(ids))
),

-- Few transcripts are blank or mostly wrong, and only they need a closer look. Such a one has no
-- right word, or three wrong ones, which is far quicker to test than its words are to count.
_doubtful as (
    select scoring_id, position, ref_tokens, hyp_tokens, ops
    from base.aligned anti join _recorded_failures using (scoring_id, position)
    where scoring_id in (select unnest(ids)) and case
        when not contains(ops, 'C') or regexp_matches(ops, '[SI].*[SI].*[SI]')
            then hyp_tokens = '' or 3 * _right_words(ops) < _hyp_words(ops)
    end
),

_same_texts as (
    select scoring_id, position, ref_tokens, hyp_tokens, ops
    from base.aligned
    semi join (select scoring_id, hyp_tokens from _doubtful where hyp_tokens != '') using (scoring_id, hyp_tokens)
    anti join _recorded_failures using (scoring_id, position)
    where scoring_id in (select unnest(ids))
),

_stand_ins as (
    select scoring_id, hyp_tokens from _same_texts
    where ref_tokens != ''
    group by scoring_id, hyp_tokens
    having count(distinct ref_tokens) >= 3 and 3 * sum(_right_words(ops)) < sum(_hyp_words(ops))
)

from _recorded_failures
union
select scoring_id, position from _doubtful
where hyp_tokens = '' or 3 * _hyp_words(ops) < len(ops) and 3 * len(hyp_tokens) < len(ref_tokens)
union
select scoring_id, position from _same_texts semi join _stand_ins using (scoring_id, hyp_tokens);

-- Those of them that hold speech. To write nothing for silence is no failure.
create or replace macro _untranscribed(ids) as table
from _failed_transcripts(ids)
semi join (from base.counts where list_contains(ids, scoring_id) and words > 0) using (scoring_id, position);

-- The rows of _paired_sums, with the utterances that either side failed on summed apart.
-- `source` has position in place of is_transcribed, and `failures` has rows of _untranscribed.
create or replace macro _sums_by_failure(source, failures) as table
with _marked as not materialized (
    select counts.*, baseline.position is null and candidate.position is null as is_transcribed
    from (from query_table(source)) as counts
    left join (from query_table(failures)) as baseline
        on baseline_id = baseline.scoring_id and counts.position = baseline.position
    left join (from query_table(failures)) as candidate
        on candidate_id = candidate.scoring_id and counts.position = candidate.position
)

from _paired_sums('_marked');

-- The two rates on the utterances that both sides transcribed, in each slice that holds others too.
-- `sums` has rows of _sums_by_failure. `noise` is the least standard error that their gap can have.
create or replace macro _transcribed_rates(sums) as table
with _strata as (
    select
        baseline_id, candidate_id, slice, weight,
        bool_and(is_transcribed) as is_whole,
        sum(baseline_size) filter (is_transcribed) as kept_size,
        _ratio(sum(baseline_errors) filter (is_transcribed), kept_size) as baseline_rate,
        _ratio(sum(candidate_errors) filter (is_transcribed), sum(candidate_size) filter (is_transcribed)) as candidate_rate,
        sum(changes) filter (is_transcribed) as kept_changes
    from query_table(sums)
    group by baseline_id, candidate_id, slice, stratum, weight
)

select
    baseline_id,
    candidate_id,
    slice,
    _sum(weight * baseline_rate) / sum(weight) filter (baseline_rate is not null) as baseline_where_transcribed,
    _sum(weight * candidate_rate) / sum(weight) filter (candidate_rate is not null) as candidate_where_transcribed,
    round(candidate_where_transcribed - baseline_where_transcribed, 14) as transcribed_difference,
    sqrt(_sum(kept_changes * pow(_ratio(weight, kept_size), 2))) / sum(weight) filter (baseline_rate is not null) as noise
from _strata
group by baseline_id, candidate_id, slice
having not bool_and(is_whole);

-- The verdict, or 'unsettled' where failed requests reverse the order: the two gaps point opposite
-- ways, and one of them is more than chance. Two systems that are level either way stay within noise.
create or replace macro _unless_reversed(verdict, difference, transcribed_difference, noise) as case
    when difference * transcribed_difference < 0 and (verdict != 'within_noise' or abs(transcribed_difference) > 2 * noise)
        then 'unsettled'
    else verdict
end;
