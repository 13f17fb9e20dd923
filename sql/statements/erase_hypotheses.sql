-- Mark some utterances ($2) of a run ($1) as failed requests, and erase their text.
update base.hypotheses set hypothesis = '', hypothesis_turns = null, failed = true
where run_id = $1 and position in (select unnest($2::integer[]))
