-- One row per scoring, row of a comparison (slice) and language that the row is made of. Each
-- language is in its own row, and in the macro and the micro average.
select
    scoring_id,
    members.language,
    metric,
    members.word_unit,
    {'scope': scope, 'language': metrics.language, 'label': coalesce(label, language_name)} as slice,
    case when scope = 'macro' then members.language else '' end as stratum,
    1 as weight
from base.scoring_languages as members
inner join steps.primary_metrics as metrics using (scoring_id)
inner join (
    values ('language', null), ('macro', 'Language average (macro)'), ('micro', 'All words (micro)')
) as scopes (scope, label) on (scope = 'language') = (metrics.language is not null)
where coalesce(metrics.language = members.language, true)
