-- One row per scoring of a run that the gate has seen, on that revision of the test set or an earlier
-- one. A decision stands only for the scoring, the baseline and the sample that it was made on.
--   decision_id: The last decision that was made on this scoring; NULL if there is none.
--   outcome: pass, fail or undecided; NULL if no decision stands.
--   changed: Why none stands: revision, scoring, sample or baseline if that is not the one that was judged; speakers if the utterances were grouped anew; removal if a run of the version that did not pass is gone; shipped if another version has been shipped since.
with last as (
    from steps.placed_decisions qualify row_number() over (partition by scoring_id order by decided_on desc, decision_id desc) = 1
),

seen as (
    select runs.run_id, bool_or(runs.run_id = judged.run_id) as is_judged_itself
    from base.runs as runs
    inner join base.test_sets as test_sets on runs.test_set_id = test_sets.test_set_id
    inner join gate_decisions as judged
        on runs.system = judged.system and runs.version = judged.version and runs.date = judged.date
        and runs.language_mode = judged.language_mode
        and runs.custom_vocabulary is not distinct from judged.custom_vocabulary
        and test_sets.name = judged.test_set and test_sets.revision >= judged.revision
    group by runs.run_id
)

select
    scoring_columns.*,
    last.decision_id,
    case when last.changed is null then last.outcome end as outcome,
    case
        when not seen.is_judged_itself then 'revision'
        when last.decision_id is null then 'scoring'
        else last.changed
    end as changed
from steps.scoring_columns
inner join base.scorings as scorings on scoring_columns.scoring_id = scorings.scoring_id
inner join seen on scorings.run_id = seen.run_id
left join last on scoring_columns.scoring_id = last.scoring_id
