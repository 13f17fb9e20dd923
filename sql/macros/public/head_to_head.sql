-- What `scorecard compare` says of each of the first eight systems against each of the
-- others, overall and by language. `scoring_id` is the one with the lower rate. Stopping at eight
-- keeps the work in proportion to the number of systems.
--   rival_id: The scoring with the higher rate, which the verdict is on.
--   rival_rate: The rival's rate.
--   difference: rival_rate minus rate.
--   rival_rate_where_transcribed: The rival's rate on the utterances that both transcribed; NULL if no request failed.
create or replace macro head_to_head(ids, traffic_mix) as table
with its_parts as materialized (from _rank_parts(ids, traffic_mix, false)),
its_counts as materialized (from _shared_counts('its_parts')),
its_failures as materialized (from _untranscribed(ids)),

seeds as materialized (
    select scoring_id, test_set_id, row_number() over (partition by test_set_id order by place nulls last, system, version) as seed
    from steps.all_scorings left join (select scoring_id, place from _rank_places('its_counts')) using (scoring_id)
    where list_contains(ids, scoring_id)
),

seeded_pairs as materialized (
    select one.scoring_id as baseline_id, other.scoring_id as candidate_id
    from seeds as one inner join seeds as other using (test_set_id)
    where one.seed <= 8 and other.seed > one.seed
),

pairwise_tests as (
    select *, coalesce(difference < 0, false) as is_turned
    from _comparisons('seeded_pairs', ids, 'its_failures')
    where scope != 'macro'
)

select
    language,
    case when is_turned then candidate_id else baseline_id end as scoring_id,
    case when is_turned then baseline_id else candidate_id end as rival_id,
    abs(difference) as difference,
    case when is_turned then -pairwise_tests.high else pairwise_tests.low end as low,
    case when is_turned then -pairwise_tests.low else pairwise_tests.high end as high,
    p_value,
    floor,
    case when verdict = 'better' then 'worse' else verdict end as verdict,
    case when is_turned then candidate else baseline end as rate,
    case when is_turned then baseline else candidate end as rival_rate,
    case when is_turned then candidate_where_transcribed else baseline_where_transcribed end as rate_where_transcribed,
    case when is_turned then baseline_where_transcribed else candidate_where_transcribed end as rival_rate_where_transcribed,
    abs(script_difference) as script_difference
from pairwise_tests;
