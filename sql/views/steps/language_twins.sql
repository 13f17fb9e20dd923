-- One row per detected-language scoring (candidate_id), with the same version's forced-language
-- scoring on the nearest date (baseline_id).
select forced.scoring_id as baseline_id, detected.scoring_id as candidate_id
from steps.all_scorings as detected
inner join steps.all_scorings as forced using (test_set_id, signature, slice_by)
where
    detected.language_mode = 'detected' and forced.language_mode = 'forced' and not forced.is_human
    and detected.system = forced.system and detected.version = forced.version
    and detected.custom_vocabulary is not distinct from forced.custom_vocabulary
qualify row_number() over (
    partition by detected.scoring_id order by abs(detected.date - forced.date), forced.is_primary desc, forced.scoring_id desc
) = 1
