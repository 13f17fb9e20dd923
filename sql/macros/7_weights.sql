-- Rates on a declared traffic mix, which is JSON such as {"fr": 0.6, "bm": 0.4}.

-- The weight that each language falls under. A weight covers its language's region and script
-- rows unless one of them has its own. `source` has scoring_id and mix.
create or replace macro _mix_strata(source) as table
with entries as (
    select scoring_id, unnest(map_entries(mix::json::map(varchar, double))) as entry
    from query_table(source)
),

declared as (
    select scoring_id, entry.key as stratum, entry.value / max(entry.value) over (partition by scoring_id) as weight
    from entries
)

select scoring_id, language, stratum, weight
from declared inner join base.scoring_languages using (scoring_id)
where language = stratum or (
    not contains(language, '+')
    and split_part(language, '-', 1) = split_part(stratum, '-', 1)
    and list_has_all(string_split(language, '-'), string_split(stratum, '-'))
)
qualify row_number() over (partition by scoring_id, language order by length(stratum) desc, stratum) = 1;

-- For analysts: the weighted rates of a list of scorings on any mix, jackknifed as a whole.
create or replace macro weighted_scores(ids, traffic_mix) as table
with chosen_mixes as (select unnest(ids) as scoring_id, traffic_mix::varchar as mix),

weighted_counts as (
    select scoring_id as owner_id, metric as slice, *
    from _metric_counts() inner join _mix_strata('chosen_mixes') using (scoring_id, language)
    where weight > 0
)

select
    owner_id as scoring_id,
    max(rate) filter (slice = 'wer') as weighted_wer,
    max(low) filter (slice = 'wer') as weighted_wer_low,
    max(high) filter (slice = 'wer') as weighted_wer_high,
    max(rate) filter (slice = 'cer') as weighted_cer,
    max(low) filter (slice = 'cer') as weighted_cer_low,
    max(high) filter (slice = 'cer') as weighted_cer_high
from _mean_rates('weighted_counts')
group by owner_id;

-- For analysts: the weight of the mix that each of these scorings' languages falls under, if any.
create or replace macro weighted_languages(ids, traffic_mix) as table
with chosen_mixes as (select unnest(ids) as scoring_id, traffic_mix::varchar as mix)

select scoring_id, language, language_name, sum(words)::bigint as words, case when weight > 0 then stratum end as weighted_as
from base.scoring_languages
inner join base.counts using (scoring_id, language)
left join _mix_strata('chosen_mixes') using (scoring_id, language)
where list_contains(ids, scoring_id)
group by scoring_id, language, language_name, stratum, weight;
