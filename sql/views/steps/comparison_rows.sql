-- One row per scoring, row of a comparison (slice) and language that the row is made of. Each
-- language is in its own row, and in the macro and the micro average.
select
    scoring_id,
    language,
    word_unit,
    {'scope': scope, 'language': case when scope = 'language' then language end, 'label': coalesce(label, language_name)} as slice,
    case when scope = 'macro' then language else '' end as stratum,
    1 as weight
from base.scoring_languages
cross join (values ('language', null), ('macro', 'Language average (macro)'), ('micro', 'All words (micro)')) as scopes (scope, label)
