-- Erase the tokens of some hypotheses ($2) of a run ($1) from its forgiven stretches.
update base.forgiven_stretches
set written = regexp_replace(written, '[^ ]+', '[failed]', 'g')
where
    scoring_id in (select scoring_id from base.scorings where run_id = $1)
    and position in (select unnest($2::integer[]))
