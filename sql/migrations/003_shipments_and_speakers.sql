-- Set on a pass when a run of the same version that did not pass is removed or replaced.
alter table base.gate_decisions add column is_reopened boolean;

-- The versions that were put to use. The latest row of a system is the one in use. A row names a
-- version and no run, so that it outlives a replacement, a revision and a removal.
create table base.shipments (
    shipment_id integer not null,
    system varchar not null,
    version varchar not null,
    shipped_at timestamp not null,  -- in UTC
    measured_on date not null,  -- of the version's latest run, whose rate was accepted
    earlier_versions varchar[] not null
);

-- True where a service answered with an error, and otherwise null. The hypothesis is then empty.
alter table base.hypotheses add column failed boolean;

-- Whether the user or the file gave the language mode. Earlier releases did not record it.
alter table base.runs add column language_mode_stated boolean;

-- Set on a decision whose intervals have changed since, as when its test set gained speakers.
-- After this script, the upgrade regroups the stored counts whose speakers have no labels.
alter table base.gate_decisions add column is_regrouped boolean;

-- It recorded that a hint had been printed, and nothing reads it.
alter table base.test_sets drop column told_of;

-- The script that the system wrote in, and when phonemes decide a verdict: 'always',
-- 'between_scripts', or null without a map that covers the text.
alter table base.scoring_languages add column output_script varchar;
alter table base.scoring_languages add column phonemes_decide varchar;
