-- When phonemes decide. Words and characters of two scripts count different things, so systems
-- that write different scripts are compared in phonemes, if a map covers both.

-- `entrants` has a contest and a scoring_id for each scoring that takes part in it. Gives one row
-- per contest and language, and one where the language is NULL for all of them pooled.
create or replace macro _in_phonemes(entrants) as table
with _of_languages as (
    select
        contest,
        language,
        count(phonemes_decide) = count(*) as has_map,
        has_map and (count(distinct output_script) > 1 or count(distinct script) > 1) as is_bridged,
        coalesce(bool_or(phonemes_decide = 'always'), false) as is_asked
    from (from query_table(entrants)) inner join base.scoring_languages using (scoring_id)
    group by contest, language
)

select
    contest,
    slice_language as language,
    bool_and(has_map) and (bool_or(is_bridged) or bool_and(is_asked)) as in_phonemes,
    bool_or(is_bridged) as is_between_scripts
from (select *, unnest([language, null]) as slice_language from _of_languages)
group by contest, slice_language;

-- The metric that judges each of `pairs` in a language, or in all where the language is NULL.
create or replace macro _pair_metrics(pairs) as table
with _sides as (
    select [baseline_id, candidate_id] as contest, unnest([baseline_id, candidate_id]) as scoring_id from query_table(pairs)
)

select
    contest[1] as baseline_id,
    contest[2] as candidate_id,
    metrics.language,
    case when in_phonemes then 'per' else metric end as metric,
    is_between_scripts
from _in_phonemes('_sides') as sounds
inner join steps.primary_metrics as metrics on contest[2] = metrics.scoring_id and sounds.language is not distinct from metrics.language;

-- The rows of _pair_metrics for one pair.
create or replace macro _metrics_of(old_id, new_id) as table
with _judged_pair as (select old_id as baseline_id, new_id as candidate_id)

from _pair_metrics('_judged_pair');

-- The rows of steps.comparison_rows for each of `pairs`, with the metric that judges them.
-- `is_across_scripts` marks a language in two scripts whose row cannot count phonemes: an average
-- that also takes in a language without a map.
create or replace macro _pair_rows(pairs) as table
with _row_metrics as materialized (from _pair_metrics(pairs))

select
    of_row.baseline_id, of_row.candidate_id, members.* exclude (scoring_id), of_row.metric,
    of_language.is_between_scripts and of_row.metric != 'per' as is_across_scripts
from steps.comparison_rows as members
inner join _row_metrics as of_row
    on members.scoring_id = of_row.candidate_id and struct_extract(members.slice, 'language') is not distinct from of_row.language
inner join _row_metrics as of_language
    on (of_row.baseline_id, of_row.candidate_id, members.language) = (of_language.baseline_id, of_language.candidate_id, of_language.language);
