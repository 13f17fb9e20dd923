-- Whether $scoring may have human floors, decisive elements, forgiven stretches, and tones or phonemes.
select
    exists (
        from base.scorings inner join base.runs using (run_id)
        where scoring_id = $scoring and test_set_id in (select test_set_id from base.runs where is_human)
    ) as floors,
    exists (from base.element_results where scoring_id = $scoring) as elements,
    exists (from base.forgiven_stretches where scoring_id = $scoring) as forgiven,
    exists (from base.counts where scoring_id = $scoring and coalesce(tone_letters, phonemes) >= 0) as sounds
