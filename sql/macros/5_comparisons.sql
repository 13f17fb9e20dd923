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
create or replace macro _scope_floors(new_id) as table
with _sizes as (
    select language, metric, sum(size) as size, sum(size) filter (metric = 'wer') as words
    from _metric_counts() where scoring_id = new_id group by all
),

_disagreements as (
    select language, metric, _ratio(sum(errors), sum(size)) as rate
    from _human_scorings() as humans
    inner join _metric_counts() as counts on humans.human_id = counts.scoring_id
    where humans.scoring_id = new_id
    group by all
),

_weighted as (
    select *, case when slice.scope = 'micro' then size else 1 end as part, max(words) over (partition by language) as all_words
    from _sizes left join (from _scopes() where scoring_id = new_id) using (language, metric)
    left join _disagreements using (language, metric)
)

select
    slice,
    sum(all_words)::bigint as words,
    case when count(distinct word_unit) = 1 then any_value(word_unit) end as word_unit,
    case when count(rate) = count(*) then _sum(rate * part) / sum(part) end as floor
from _weighted
where size > 0 and slice is not null
group by slice;

-- One pair, if it is on one test set revision. It is comparable if scored and prompted alike.
create or replace macro _pair(old_id, new_id) as table
select
    b.scoring_id as baseline_id,
    c.scoring_id as candidate_id,
    (b.signature, b.slice_by, b.language_mode) = (c.signature, c.slice_by, c.language_mode) as is_alike
from _scorings() as b inner join _scorings() as c using (test_set_id)
where b.scoring_id = old_id and c.scoring_id = new_id;

-- The counts behind each row of paired_differences.
create or replace macro _scoped_counts(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id))

select counts.*, slice, stratum, weight
from _paired_counts('_the_pair') as counts
inner join (from _scopes() where scoring_id = new_id) using (language, metric);

-- For analysts: the candidate minus the baseline in each language, then in the two averages.
create or replace macro paired_differences(old_id, new_id) as table
with _counts as (from _scoped_counts(old_id, new_id)),

_floors as (from _scope_floors(new_id)),

_likeness as (select is_alike from _pair(old_id, new_id)),

-- With one language, the three rows are the same test.
_tests as (
    select
        unnest(slice),
        * exclude (slice),
        case when count(*) over () = 3 then slice.scope else '' end as family
    from _differences('_counts') inner join _floors using (slice)
)

select
    scope, language, label, metric, baseline, candidate, difference, low, high, p_value, floor,
    case when is_alike then verdict else 'not_comparable' end as verdict,
    clusters,
    interval_unit,
    words,
    word_unit
from _judged('_tests') cross join _likeness
order by scope, words desc, language;

-- For analysts: the same for the shares of decisive elements lost, by type and then in all.
create or replace macro paired_element_differences(old_id, new_id) as table
with _the_pair as (from _pair(old_id, new_id)),

_elements as (
    select *, unnest([element_type, '']) as slice, 1 as stratum, 1 as weight
    from _paired_elements('_the_pair')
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
    case when is_alike then verdict else 'not_comparable' end as verdict,
    clusters,
    interval_unit,
    size as elements
from _judged('_tests') cross join _the_pair
order by element_type is null, elements desc, element_type;
