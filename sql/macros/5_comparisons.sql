-- The tables that `scorecard compare` prints.

-- The rows of a comparison, each with the languages that it is made of.
create or replace macro _scopes() as table
select
    scoring_id,
    members.language,
    metric,
    members.word_unit,
    {'scope': scope, 'language': metrics.language, 'label': coalesce(label, language_name)} as slice,
    case when scope = 'macro' then members.language else '' end as stratum,
    1 as weight
from base.scoring_languages as members
inner join _metrics() as metrics using (scoring_id)
inner join (
    values ('language', null), ('macro', 'Language average (macro)'), ('micro', 'All words (micro)')
) as scopes (scope, label) on (scope = 'language') = (metrics.language is not null)
where coalesce(metrics.language = members.language, true);

-- Those rows' sizes and human floors. An average has a floor only if all its languages have one.
create or replace macro _scope_floors(ids) as table
with _sizes as (
    select scoring_id, language, metric, sum(size) as size, sum(size) filter (metric = 'wer') as words
    from _metric_counts() where list_contains(ids, scoring_id) group by all
),

_disagreements as (
    select humans.scoring_id, language, metric, _ratio(sum(errors), sum(size)) as rate
    from _human_scorings() as humans
    inner join _metric_counts() as counts on humans.human_id = counts.scoring_id
    where list_contains(ids, humans.scoring_id)
    group by all
),

_weighted as (
    select
        *,
        case when slice.scope = 'micro' then size else 1 end as part,
        max(words) over (partition by scoring_id, language) as all_words
    from _sizes left join _scopes() using (scoring_id, language, metric)
    left join _disagreements using (scoring_id, language, metric)
)

select
    scoring_id as candidate_id,
    slice,
    sum(all_words)::bigint as words,
    case when count(distinct word_unit) = 1 then any_value(word_unit) end as word_unit,
    case when count(rate) = count(*) then _sum(rate * part) / sum(part) end as floor
from _weighted
where size > 0 and slice is not null
group by scoring_id, slice;

-- Each scoring's languages, and whether it gave any output in them.
create or replace macro _coverage(ids) as table
select scoring_id, test_set_id, language, bool_or(regexp_matches(coalesce(hypothesis, ''), '\S')) as has_output
from base.counts
inner join (select scoring_id, run_id, test_set_id from _scorings() where list_contains(ids, scoring_id)) using (scoring_id)
inner join base.hypotheses using (run_id, position)
group by scoring_id, test_set_id, language
having sum(words) > 0;

-- The utterances that hold speech and that a scoring did not transcribe.
create or replace macro _untranscribed(ids) as table
select distinct scoring_id, position
from base.counts anti join _transcribed_by(ids) using (scoring_id, position)
where list_contains(ids, scoring_id) and words > 0;

-- The two rates on the utterances that both sides transcribed, in each slice that holds others too.
-- `source` is as for _differences. `noise` is the least standard error that their gap can have.
create or replace macro _transcribed_rates(source, ids) as table
with _failures as materialized (from _untranscribed(ids)),

_marked as (
    select counts.*, b.position is null and c.position is null as is_kept
    from (from query_table(source)) as counts
    left join _failures as b on baseline_id = b.scoring_id and counts.position = b.position
    left join _failures as c on candidate_id = c.scoring_id and counts.position = c.position
    where baseline_id in (select scoring_id from _failures) or candidate_id in (select scoring_id from _failures)
),

_strata as (
    select
        baseline_id, candidate_id, slice, weight,
        bool_and(is_kept) as is_whole,
        sum(baseline_size) filter (is_kept) as kept_size,
        _ratio(sum(baseline_errors) filter (is_kept), kept_size) as b_rate,
        _ratio(sum(candidate_errors) filter (is_kept), sum(candidate_size) filter (is_kept)) as c_rate,
        sum(abs(candidate_errors - baseline_errors)) filter (is_kept) as changes
    from _marked
    group by baseline_id, candidate_id, slice, stratum, weight
)

select
    baseline_id,
    candidate_id,
    slice,
    _sum(weight * b_rate) / sum(weight) filter (b_rate is not null) as baseline_where_transcribed,
    _sum(weight * c_rate) / sum(weight) filter (c_rate is not null) as candidate_where_transcribed,
    round(candidate_where_transcribed - baseline_where_transcribed, 14) as transcribed_difference,
    sqrt(_sum(changes * pow(_ratio(weight, kept_size), 2))) / sum(weight) filter (b_rate is not null) as noise
from _strata
group by baseline_id, candidate_id, slice
having not bool_and(is_whole);

-- Failed requests reverse the order when the two gaps point opposite ways and one of them is more
-- than chance. Two systems that are level either way are simply within noise.
create or replace macro _is_reversed(verdict, difference, transcribed_difference, noise) as coalesce(
    difference * transcribed_difference < 0 and (verdict != 'within_noise' or abs(transcribed_difference) > 2 * noise),
    false
);

-- One pair, if it is on one test set revision. It is comparable if scored and prompted alike.
create or replace macro _pair(old_id, new_id) as table
select
    b.scoring_id as baseline_id,
    c.scoring_id as candidate_id,
    (b.signature, b.slice_by, b.language_mode) = (c.signature, c.slice_by, c.language_mode) as is_alike
from _scorings() as b inner join _scorings() as c using (test_set_id)
where b.scoring_id = old_id and c.scoring_id = new_id;

-- Of `source`, the rows of one pair in the languages in which both gave some output.
create or replace macro _where_covered(source, old_id, new_id) as table
from query_table(source)
where language not in (select language from _coverage([old_id, new_id]) where not has_output);

-- The counts on which one pair is compared.
create or replace macro _compared_counts(old_id, new_id) as table
with _compared_pair as (from _pair(old_id, new_id)),

_all_counts as (from _paired_counts('_compared_pair'))

from _where_covered('_all_counts', old_id, new_id);

-- The same, once for each row of paired_differences that they belong to.
create or replace macro _scoped_counts(old_id, new_id) as table
select counts.*, slice, stratum, weight
from _compared_counts(old_id, new_id) as counts
inner join (from _scopes() where scoring_id = new_id) using (language, metric);

-- The table of `scorecard compare` for each of `pairs`, whose scorings are all in `ids`. Whatever
-- else says which of two systems is better reads it here, so that the answers agree.
--
-- A language in which a side gave no output has no rate for that side. The averages are then over
-- the other languages, and name no winner if only one side lacks it.
create or replace macro _comparisons(pairs, ids) as table
with _silent as materialized (select scoring_id, language from _coverage(ids) where not has_output),

_every_count as materialized (
    select
        counts.*, slice, stratum, weight,
        b.language is null as baseline_covers,
        c.language is null as candidate_covers
    from _paired_counts(pairs) as counts
    inner join _scopes() as scopes
        on candidate_id = scopes.scoring_id and counts.language = scopes.language and counts.metric = scopes.metric
    left join _silent as b on baseline_id = b.scoring_id and counts.language = b.language
    left join _silent as c on candidate_id = c.scoring_id and counts.language = c.language
),

_in_common as not materialized (from _every_count where baseline_covers and candidate_covers),

_table_rows as (
    select
        baseline_id, candidate_id, slice, metric,
        bool_or(baseline_covers != candidate_covers) or not bool_or(baseline_covers and baseline_size > 0) as is_uncovered,
        case when slice.scope = 'language' and bool_and(baseline_covers) then _ratio(sum(baseline_errors), sum(baseline_size)) end as baseline_alone,
        case when slice.scope = 'language' and bool_and(candidate_covers) then _ratio(sum(candidate_errors), sum(candidate_size)) end as candidate_alone
    from _every_count
    group by baseline_id, candidate_id, slice, metric
),

-- With one language, the three rows are the same test.
_row_tests as (
    select
        *,
        (baseline_id, candidate_id, case when count(*) over (partition by baseline_id, candidate_id) = 3 then slice.scope else '' end) as family
    from _table_rows
    inner join _scope_floors(ids) using (candidate_id, slice)
    left join _differences('_in_common') using (baseline_id, candidate_id, slice, metric)
    where is_uncovered or difference is not null
)

select
    baseline_id, candidate_id, slice.scope, slice.language, slice.label, metric,
    coalesce(baseline, baseline_alone) as baseline,
    coalesce(candidate, candidate_alone) as candidate,
    difference, low, high, p_value, floor,
    case
        when is_uncovered then 'not_covered'
        when _is_reversed(verdict, difference, transcribed_difference, noise) then 'unsettled'
        else verdict
    end as verdict,
    clusters,
    interval_unit,
    words,
    word_unit,
    baseline_where_transcribed,
    candidate_where_transcribed
from _judged('_row_tests')
left join _transcribed_rates('_in_common', ids) using (baseline_id, candidate_id, slice);

-- For analysts: the candidate minus the baseline in each language, then in the two averages.
create or replace macro paired_differences(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id))

select * exclude (baseline_id, candidate_id, is_alike) replace (case when is_alike then verdict else 'not_comparable' end as verdict)
from _comparisons('_the_pair', [old_id, new_id]) cross join (select is_alike from _the_pair)
order by scope, words desc, language;

-- For analysts: the same for the shares of decisive elements lost, by type and then in all.
create or replace macro paired_element_differences(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id)),

_all_elements as (from _paired_elements('_the_pair')),

_elements as materialized (
    select *, unnest([element_type, '']) as slice, 1 as stratum, 1 as weight
    from _where_covered('_all_elements', old_id, new_id)
),

_floors as (
    select slice, avg((human.outcome = 'lost')::integer) as floor
    from _elements
    inner join base.element_results as human using (position, element_type, text, occurrence)
    inner join _human_scorings() as humans on human.scoring_id = humans.human_id
    where humans.scoring_id = new_id and human.outcome != 'unspoken'
    group by slice
),

-- With one type, the two rows are the same test.
_tests as (
    select *, case when count(*) over () = 2 then slice else '' end as family
    from _differences('_elements') left join _floors using (slice)
    left join _transcribed_rates('_elements', [old_id, new_id]) using (baseline_id, candidate_id, slice)
)

-- A share cannot move by more than the whole.
select
    nullif(slice, '') as element_type,
    coalesce(element_type, 'All elements') as label,
    metric, baseline, candidate, difference,
    case when low < -1 then -1 else low end as low,
    case when high > 1 then 1 else high end as high,
    p_value,
    floor,
    case
        when not is_alike then 'not_comparable'
        when _is_reversed(verdict, difference, transcribed_difference, noise) then 'unsettled'
        else verdict
    end as verdict,
    clusters,
    interval_unit,
    size as elements,
    baseline_where_transcribed,
    candidate_where_transcribed
from _judged('_tests') cross join _the_pair
order by element_type is null, elements desc, element_type;
