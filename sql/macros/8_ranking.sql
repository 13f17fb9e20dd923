-- Rankings. `ids` lists scorings that were measured alike; each test set is ranked on its own.
-- A slice is one language, or '' for the overall ranking.

-- Step 1: each system's languages, and whether it gave any output in them.
create or replace macro _coverage(ids) as table
select scoring_id, test_set_id, language, bool_or(regexp_matches(coalesce(hypothesis, ''), '\S')) as has_output
from base.counts
inner join (select scoring_id, run_id, test_set_id from _scorings() where list_contains(ids, scoring_id)) using (scoring_id)
inner join base.hypotheses using (run_id, position)
group by scoring_id, test_set_id, language
having sum(words) > 0;

-- Step 2: the languages that make up each slice, and whether each system covers them all.
-- The overall slice has those that some system covers and, under a mix, that have a weight.
create or replace macro _rank_parts(ids, traffic_mix, by_language) as table
with covered as materialized (from _coverage(ids)),

mixes as (select unnest(ids) as scoring_id, traffic_mix::varchar as mix),

languages as (
    select
        test_set_id,
        language,
        arg_max(language_name, scoring_id) as language_name,
        arg_max(word_unit, scoring_id) as word_unit,
        arg_max(own.metric, scoring_id) as own_metric,
        max(stratum) filter (weight > 0) as stratum,
        max(weight) as weight,
        bool_or(has_output) as is_heard
    from covered
    inner join base.scoring_languages using (scoring_id, language)
    inner join _metrics() as own using (scoring_id, language)
    left join _mix_strata('mixes') using (scoring_id, language)
    group by test_set_id, language
),

-- A system that lacks languages may be judged in characters where the whole test set is not.
pooled as (
    select test_set_id, arg_max(metric, metric = 'wer') as pooled_metric
    from _metrics() inner join _scorings() using (scoring_id)
    where language is null and list_contains(ids, scoring_id)
    group by test_set_id
),

members as (
    select
        test_set_id,
        language,
        case when by_language then language else '' end as slice,
        not by_language and bool_or(is_heard and stratum is not null) over (partition by test_set_id) as is_weighted,
        case when is_weighted then stratum else '' end as part,
        case when is_weighted then weight else 1 end as part_weight,
        language_name,
        word_unit,
        own_metric
    from languages
    qualify by_language or (is_heard and part is not null)
)

select
    entrants.scoring_id,
    members.* exclude (part, part_weight, own_metric),
    part as stratum,
    part_weight as weight,
    case when by_language then own_metric else pooled_metric end as metric,
    bool_and(coalesce(has_output, false)) over whole as is_covered
from members
inner join pooled using (test_set_id)
inner join (from _scorings() where list_contains(ids, scoring_id)) as entrants using (test_set_id)
left join covered using (scoring_id, language)
window whole as (partition by entrants.scoring_id, slice);

-- Step 3: the counts of the utterances that every covering system was given.
create or replace macro _shared_counts(parts) as table
with covering as (
    select *, count(distinct scoring_id) over (partition by test_set_id, slice) as systems
    from query_table(parts)
    where is_covered
)

select scoring_id, scoring_id as owner_id, slice, metric, language, stratum, weight, position, cluster_kind, cluster, errors, size
from _metric_counts() inner join covering using (scoring_id, language, metric)
qualify count(*) over (partition by test_set_id, slice, position, cluster) = systems;

-- The languages' human floors, weighted as their rates are. A slice has one only if all of them do.
create or replace macro _rank_floors(counts) as table
with sizes as (
    select scoring_id, slice, metric, language, stratum, weight, sum(size) as size
    from query_table(counts) group by all
),

members as (
    select *, weight * size / sum(size) over (partition by scoring_id, slice, stratum) as part
    from sizes where size > 0
)

select
    scoring_id,
    slice,
    case when count(wer) = count(*) then _sum(case when metric = 'wer' then wer else cer end * part) / _sum(part) end as floor
from members left join floors using (scoring_id, language)
group by scoring_id, slice;

-- Step 4: each system's rate and place in each slice, the lowest rate first.
create or replace macro _places(counts) as table
select
    scoring_id, test_set_id, slice, rate, low as rate_low, high as rate_high, interval_unit,
    row_number() over (partition by test_set_id, slice order by round(rate, 12), system, version) as place
from _mean_rates(counts) inner join _scorings() on owner_id = scoring_id
where rate is not null;

-- Step 5: each of the first `leaders` systems against those after it, adjusted for their number.
create or replace macro _against_leaders(counts, places, leaders) as table
with rivals as (
    select leader.scoring_id as baseline_id, rival.scoring_id as candidate_id, slice
    from (from query_table(places)) as leader
    inner join (from query_table(places)) as rival using (test_set_id, slice)
    where leader.place <= leaders and rival.place > leader.place
),

both_counts as (
    select
        baseline_id, candidate_id, c.slice, c.metric, c.stratum, c.weight, c.position, c.cluster_kind, c.cluster,
        b.errors as baseline_errors, b.size as baseline_size, c.errors as candidate_errors, c.size as candidate_size
    from rivals
    inner join (from query_table(counts)) as c on candidate_id = c.scoring_id and rivals.slice = c.slice
    inner join (from query_table(counts)) as b
        on baseline_id = b.scoring_id and c.slice = b.slice and c.position = b.position and c.cluster = b.cluster
),

rival_tests as (
    select tests.*, floor, (baseline_id, tests.slice) as family
    from _differences('both_counts') as tests
    left join _rank_floors(counts) as slices on baseline_id = slices.scoring_id and tests.slice = slices.slice
)

select baseline_id, candidate_id, slice, difference, low, high, p_value, floor, verdict from _judged('rival_tests');

-- Every system in every slice, with the rate that it has there, if any.
create or replace macro _ranked_rates(parts, counts, places) as table
with slices as (
    select
        scoring_id,
        slice,
        any_value(metric) as primary_metric,
        case when slice = '' then null else any_value(language_name) end as language_name,
        case when count(distinct word_unit) = 1 then any_value(word_unit) end as word_unit,
        bool_or(is_weighted) as is_weighted,
        bool_and(is_covered) as is_covered
    from query_table(parts) group by scoring_id, slice
),

sampled as (
    select test_set_id, slice, count(distinct position) as given
    from base.counts inner join (from query_table(parts)) using (scoring_id, language)
    group by all
),

used as (select scoring_id, slice, count(distinct position) as utterances from query_table(counts) group by all)

select
    test_set, nullif(slice, '') as language, slices.*, system, version,
    place, rate, rate_low, rate_high, interval_unit, utterances, given - utterances as left_out
from slices
inner join _scorings() using (scoring_id)
inner join sampled using (test_set_id, slice)
left join used using (scoring_id, slice)
left join (from query_table(places)) using (scoring_id, slice);

create or replace macro _standings(ids, traffic_mix, by_language) as table
with its_parts as materialized (from _rank_parts(ids, traffic_mix, by_language)),
its_counts as materialized (from _shared_counts('its_parts')),
its_places as materialized (from _places('its_counts'))

select
    rates.* exclude (slice),
    case
        when rate is null then 'not_covered'
        when place = 1 or difference = 0 then 'best'
        when verdict = 'worse' then 'behind'
        else 'tied'
    end as standing,
    tests.* exclude (baseline_id, candidate_id, slice)
from _ranked_rates('its_parts', 'its_counts', 'its_places') as rates
left join _against_leaders('its_counts', 'its_places', 1) as tests
    on scoring_id = candidate_id and rates.slice = tests.slice;

-- For analysts: the systems' standings over all languages, pooled or on a traffic mix.
create or replace macro ranking(ids, traffic_mix) as table from _standings(ids, traffic_mix, false);

-- For analysts: their standings in each language. `words` is the language's size in the test set.
create or replace macro language_ranking(ids) as table
with own_words as (
    select test_set, language, sum(words) as words
    from base.counts inner join _scorings() using (scoring_id)
    where list_contains(ids, scoring_id)
    group by test_set, language, scoring_id
)

from _standings(ids, null, true)
inner join (select test_set, language, max(words)::bigint as words from own_words group by all) using (test_set, language);

create or replace macro _duels(ids, traffic_mix, by_language) as table
with its_parts as materialized (from _rank_parts(ids, traffic_mix, by_language)),
its_counts as materialized (from _shared_counts('its_parts')),
its_places as materialized (from _places('its_counts'))

select nullif(slice, '') as language, baseline_id as scoring_id, candidate_id as rival_id, * exclude (slice, baseline_id, candidate_id)
from _against_leaders('its_counts', 'its_places', 8);

-- For analysts: each of the first eight systems against those after it, overall and by language.
-- Stopping at eight keeps the work in proportion to the number of systems.
create or replace macro head_to_head(ids, traffic_mix) as table
from _duels(ids, traffic_mix, false) union all from _duels(ids, null, true);

-- For analysts: `ranking` on several test sets, with the plain mean for versions that have them all.
create or replace macro ranking_across(ids, traffic_mix) as table
select
    *,
    case when count(rate) over own = count(distinct test_set) over () then round(avg(rate) over own, 12) end as average
from ranking(ids, traffic_mix)
window own as (partition by system, version);
