-- What the bootstrap resamples for each row of paired_differences. `piece` is the speaker where
-- one is labelled, and otherwise the utterance, so that the wider of two intervals can be taken.
create or replace macro _bootstrap_cells(old_id, new_id) as table
with _pieces as (
    select
        candidate_id as owner_id, slice, 1 as side, stratum, cluster_kind, cluster,
        case when cluster_kind = 'speaker' then 'speaker' || cluster else position::varchar end as piece,
        [sum(baseline_errors), sum(baseline_size), sum(candidate_errors), sum(candidate_size)] as sums
    from _scoped_counts(old_id, new_id)
    group by all
)

select
    slice.scope, slice.language, list(stratum) as strata, list(cluster_kind || cluster) as clusters,
    list(piece) as pieces, list(sums) as sums
from _in_blocks('_pieces')
group by all;
