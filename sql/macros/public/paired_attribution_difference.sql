-- The candidate's cpWER minus the baseline's, on the recordings that both have. The
-- interval leaves out one recording at a time. There is no row unless both name speakers.
create or replace macro paired_attribution_difference(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id)),

_both as (
    select
        baseline_id, candidate_id, 1 as slice, 'cpwer' as metric,
        'recording' as cluster_kind, candidate.cluster,
        baseline.cp_errors as baseline_errors, baseline.words as baseline_size,
        candidate.cp_errors as candidate_errors, candidate.words as candidate_size
    from _the_pair
    inner join base.attribution_counts as candidate on candidate_id = candidate.scoring_id
    inner join base.attribution_counts as baseline on baseline_id = baseline.scoring_id and candidate.position = baseline.position
),

_tests as (select *, 1 as family, null::double as floor from _differences('_both'))

select
    'With speakers (cpWER)' as label,
    metric, baseline, candidate, difference, low, high, p_value,
    case when is_alike then verdict else 'not_comparable' end as verdict,
    clusters,
    interval_unit
from _verdicts('_tests') cross join (select is_alike from _the_pair);
