-- One row per scoring of a system and second transcriber: the transcriber's scoring (human_id) that
-- has the same test set revision, signature and language convention, so that their counts line up.
select systems.scoring_id, max(humans.scoring_id) as human_id
from steps.all_scorings as systems
inner join steps.all_scorings as humans using (test_set_id, signature, slice_by)
where humans.is_human and not systems.is_human
group by systems.scoring_id, humans.run_id
