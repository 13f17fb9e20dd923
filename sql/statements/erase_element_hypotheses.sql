-- Erase what some hypotheses ($2) of a run ($1) had in the place of decisive elements.
update base.element_results set heard = ''
where
    heard != ''
    and scoring_id in (select scoring_id from base.scorings where run_id = $1)
    and position in (select unnest($2::integer[]))
