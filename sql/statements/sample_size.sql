-- The size of a scoring's sample as run_scores gives it, without the cost of its intervals.
with _spoken as (from base.element_results where scoring_id = $scoring and outcome != 'unspoken')

select
    count(*) filter (opens_utterance) as utterances,
    coalesce(sum(words), 0)::bigint as words,
    count(distinct cluster) filter (cluster_kind = 'speaker') as speakers,
    (select count(*) from _spoken) as elements,
    (select coalesce(list_sort(list(distinct element_type)), []) from _spoken) as element_types
from base.counts
where scoring_id = $scoring
