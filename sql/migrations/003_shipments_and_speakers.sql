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
    earlier_versions varchar[] not null,
    -- The runs that the version then had. No other takes the place of one that is removed.
    accepted_runs struct(test_set varchar, language_mode varchar, custom_vocabulary varchar, date date)[] not null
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

-- One row per stretch of words that a normalizer forgave. ref_start counts the ref_tokens of
-- base.aligned from 0. There, hyp_tokens has the reference's form in place of what was written.
create table base.forgiven_stretches (
    scoring_id integer not null,
    position integer not null,
    ref_start integer not null,
    ref_count integer not null,
    kind varchar not null,
    said varchar not null,
    written varchar not null,
    errors integer not null,
    char_errors integer not null
);

-- How much larger each count is as written. Where an earlier release forgave errors, nobody knows.
-- These stay last, since a table cannot be altered after an update in the same transaction.
alter table base.counts add column forgiven_errors integer default 0;
alter table base.counts add column forgiven_chars integer default 0;
alter table base.counts add column forgiven_char_errors integer default 0;
update base.counts set forgiven_errors = null, forgiven_chars = null, forgiven_char_errors = null
where scoring_id in (select scoring_id from base.scorings where regexp_matches(settings, '"forgive_\w+": ?true'));
