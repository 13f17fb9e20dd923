-- One scoring for each set of options with which we scored the systems on a revision ($1).
select scorings.*
from base.scorings as scorings
inner join base.runs using (run_id)
where test_set_id = $1 and not is_human and scored_by is null
qualify row_number() over (
    partition by settings, aligner, optional_words, slice_by, setup
    order by is_primary desc, scoring_id desc
) = 1
order by is_primary desc, scoring_id desc
