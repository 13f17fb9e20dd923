-- How many speakers a system named, adding up the recordings that cpWER covers.
create or replace macro _system_speakers() as table
select scoring_id, count(distinct (cluster, turn.speaker)) as system_speakers
from (
    select counts.scoring_id, counts.cluster, unnest(hypotheses.hypothesis_turns) as turn
    from base.attribution_counts as counts
    inner join base.scorings as scorings on counts.scoring_id = scorings.scoring_id
    inner join base.hypotheses as hypotheses
        on scorings.run_id = hypotheses.run_id and counts.position = hypotheses.position
)
where turn.speaker is not null
group by scoring_id;

-- For analysts: the candidate's cpWER minus the baseline's, on the recordings that both have. The
-- interval leaves out one recording at a time. There is no row unless both name speakers.
create or replace macro paired_attribution_difference(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id)),

_both as (
    select
        baseline_id, candidate_id, 1 as slice, 'cpwer' as metric, 1 as stratum, 1 as weight,
        'recording' as cluster_kind, c.cluster,
        b.cp_errors as baseline_errors, b.words as baseline_size,
        c.cp_errors as candidate_errors, c.words as candidate_size
    from _the_pair
    inner join base.attribution_counts as c on candidate_id = c.scoring_id
    inner join base.attribution_counts as b on baseline_id = b.scoring_id and c.position = b.position
),

_tests as (select *, 1 as family, null::double as floor from _differences('_both'))

select
    'With speakers (cpWER)' as label,
    metric, baseline, candidate, difference, low, high, p_value,
    case when is_alike then verdict else 'not_comparable' end as verdict,
    clusters,
    interval_unit
from _judged('_tests') cross join (select is_alike from _the_pair);
