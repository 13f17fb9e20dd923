-- One row per run in which a service answered with an error: how often it did.
select run_id, count(*)::integer as failed from base.hypotheses where hypotheses.failed group by run_id
