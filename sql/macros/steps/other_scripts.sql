-- A system that writes another script than the references has every such word wrong, however well
-- it heard. A gap that comes from this says nothing of which system is better.

-- The errors of words in another script, by scoring_id, position, language and metric. Where the
-- normalizer matched a tenth of a language's such words, it reads that script, and the rest were
-- misheard.
create or replace macro _unbridged_errors(ids) as table
with _unbridged as (
    from steps.other_script_stretches
    where list_contains(ids, scoring_id)
    window its_language as (partition by scoring_id, language)
    qualify not is_forgiven and 10 * sum(said_words * is_forgiven::integer) over its_language < sum(said_words) over its_language
)

select scoring_id, position, language, unnest(['wer', 'cer']) as metric, unnest([errors, char_errors]) as errors
from _unbridged;

-- The part of a difference that script makes up, if that is most of it, and otherwise NULL.
-- A gap that is within noise anyway counts only where script changes a tenth of the text.
create or replace macro _if_most_of_gap(script_part, difference, verdict) as case
    when script_part / nullif(difference, 0) > 0.5 and (verdict != 'within_noise' or abs(script_part) >= 0.1) then script_part
end;

-- Script's part in each row of a comparison: baseline_id, candidate_id, slice and script_part.
-- `members` has rows of _pair_rows, and `sums` rows of _paired_sums for their slices. Where an
-- average sets the words of two scripts against each other, all that language's change counts.
create or replace macro _script_parts(members, ids, sums) as table
with _script_changes as (
    select baseline_id, candidate_id, slice, stratum, sum(sign * errors) as change
    from (
        select *, unnest([baseline_id, candidate_id]) as side_id,
            unnest([candidate_id, baseline_id]) as other_id, unnest([-1, 1]) as sign
        from query_table(members)
        where not is_across_scripts
    ) as sides
    inner join _unbridged_errors(ids) as unbridged
        on side_id = unbridged.scoring_id and sides.language = unbridged.language and sides.metric = unbridged.metric
    semi join base.counts as other on other_id = other.scoring_id and unbridged.position = other.position
    group by baseline_id, candidate_id, slice, stratum
)

select baseline_id, candidate_id, slice, _sum((coalesce(change, 0) + across_scripts) / size) / count(*) as script_part
from (
    select
        baseline_id, candidate_id, slice, stratum, sum(candidate_size) as size,
        coalesce(sum(candidate_errors - baseline_errors) filter (is_across_scripts), 0) as across_scripts
    from query_table(sums) group by baseline_id, candidate_id, slice, stratum having size > 0
)
left join _script_changes using (baseline_id, candidate_id, slice, stratum)
group by baseline_id, candidate_id, slice;
