-- The size of a scoring's sample as run_scores gives it, without the cost of its intervals.
select
    count(*) filter (opens_utterance) as utterances,
    coalesce(sum(words), 0)::bigint as words,
    count(distinct cluster) filter (cluster_kind = 'speaker') as speakers,
    (
        select count(*) from base.element_results
        where scoring_id = $scoring and outcome != 'unspoken'
    ) as elements
from base.counts
where scoring_id = $scoring
