-- One row per scoring of a run that the gate has seen. A decision stands only for the scoring, the
-- baseline and the sample that it was made on.
--   decision_id: The last decision that was made on this scoring; NULL if there is none.
--   outcome: pass, fail or undecided; NULL if no decision stands.
--   changed: Why none stands: the scoring, the baseline or the sample is not the one that was judged.
with last as (from _decisions() qualify decision_id = max(decision_id) over (partition by scoring_id))

select
    heads.*,
    last.decision_id,
    case when last.changed is null then last.outcome end as outcome,
    case when last.decision_id is null then 'scoring' else last.changed end as changed
from _heads() as heads
inner join base.scorings as scorings on heads.scoring_id = scorings.scoring_id
left join last on heads.scoring_id = last.scoring_id
where scorings.run_id in (select run_id from base.gate_decisions)
