-- One row per scoring in which both sides name speakers: cpWER, and what it adds to the word error
-- rate. Its intervals leave out one recording at a time.
--   recordings: The recordings whose references name their speakers. No others are counted here.
--   system_speakers: The speakers that the system named, adding up the recordings.
--   errors: The word errors in those recordings, whoever the words were given to.
--   cp_errors: The word errors when each speaker's words are compared apart, with the system's speakers matched to the reference's in the best way.
--   cpwer: cp_errors divided by words.
--   attribution_cost: cpwer minus wer. It can be negative where people talk at once.
with counts as not materialized (
    select
        scoring_id as filter_id, 1 as slice, 'recording' as cluster_kind, cluster,
        cp_errors as errors, words as size
    from base.attribution_counts
),

both_ways as not materialized (
    select
        scoring_id as baseline_id, scoring_id as candidate_id, 1 as slice, 'wer' as metric,
        'recording' as cluster_kind, cluster,
        errors as baseline_errors, words as baseline_size,
        cp_errors as candidate_errors, words as candidate_size
    from base.attribution_counts
),

plain as (select scoring_id, sum(errors)::bigint as errors from base.attribution_counts group by scoring_id)

select
    scoring_columns.*,
    rates.clusters as recordings,
    coalesce(named.system_speakers, 0) as system_speakers,
    rates.size as words,
    plain.errors,
    _ratio(plain.errors, rates.size) as wer,
    rates.errors as cp_errors,
    rates.rate as cpwer,
    rates.low as cpwer_low,
    rates.high as cpwer_high,
    costs.difference as attribution_cost,
    costs.low as attribution_cost_low,
    costs.high as attribution_cost_high
from steps.scoring_columns
inner join plain on scoring_columns.scoring_id = plain.scoring_id
inner join _rates('counts') as rates on scoring_columns.scoring_id = rates.filter_id
left join steps.named_speakers as named on scoring_columns.scoring_id = named.scoring_id
left join _differences('both_ways') as costs on scoring_columns.scoring_id = costs.candidate_id
