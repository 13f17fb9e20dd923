-- One row per scoring of a run: what was measured, on what and how. It holds no rates.
--   arrival: Later scorings have higher numbers, but a replacement keeps the number of the one it replaced.
select
    scoring_columns.*,
    runs.run_id,
    test_sets.revision,
    test_sets.fingerprint,
    test_sets.description,
    test_sets.transcribed_by,
    test_sets.instructions,
    test_sets.notice,
    test_sets.withdrawn_utterances,
    test_sets.amended_on,
    runs.conditions,
    runs.source_format,
    runs.skips_missing,
    scorings.missing,
    scorings.empty,
    runs.extra,
    scorings.aligner,
    scorings.optional_words,
    scorings.signature,
    scorings.settings,
    scorings.scored_by,
    scorings.slice_by,
    scorings.warnings as text_warnings,
    scorings.arrival,
    coalesce(failures.failed, 0) as failed,
    -- Only forced is ever assumed. Earlier releases did not record that, but a version that was
    -- run in both modes shows that it was not.
    runs.language_mode = 'detected' or coalesce(
        runs.language_mode_stated,
        bool_or(runs.language_mode = 'detected') over (partition by runs.test_set_id, runs.system, runs.version)
    ) as language_mode_stated
from steps.scoring_columns
inner join base.scorings as scorings on scoring_columns.scoring_id = scorings.scoring_id
inner join base.runs as runs on scorings.run_id = runs.run_id
inner join base.test_sets as test_sets on runs.test_set_id = test_sets.test_set_id
left join steps.failed_requests as failures on runs.run_id = failures.run_id
