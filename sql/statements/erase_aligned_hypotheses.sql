-- Erase the tokens of some hypotheses ($2) of a run ($1) from its alignments.
-- The stored operations still need a token in the place of each.
update base.aligned
set hyp_tokens = regexp_replace(hyp_tokens, '[^ ]+', '[failed]', 'g'), hypothesis_turn_steps = null
where
    scoring_id in (select scoring_id from base.scorings where run_id = $1)
    and position in (select unnest($2::integer[]))
