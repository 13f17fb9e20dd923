-- Views and macros are installed whenever their digest differs. The names say which ones are ours,
-- so that one which a release no longer has is dropped, and an analyst's is not.
create table base.installed (digest varchar not null, views varchar[] not null, macros varchar[] not null);
insert into base.installed values (
    'format 1',
    [
        'agreement_scores', 'alignments', 'confusions', 'element_scores', 'element_survival',
        'element_totals', 'elements', 'floors', 'gate_decisions', 'language_confusions',
        'language_id_costs', 'language_scores', 'run_scores', 'scorings', 'slice_scores',
        'sound_scores', 'speaker_scores', 'spot_check_items', 'spot_check_scores',
        'utterance_attributes', 'utterance_scores'
    ],
    [
        '_ratio', '_exact', '_sum', '_t975', '_angle_p', '_p_value', '_shift', '_jackknife',
        '_rate_se', '_df', '_weighted_df', '_rate_low', '_rate_high', '_wilson', '_duration_bucket',
        '_dominates', '_interval_unit', 'speaker_intervals', '_shares', '_scorings', '_heads',
        '_attributes', '_sliced', '_measures', '_macro_averages', '_differences', '_paired_counts',
        '_paired_elements', '_human_scorings', '_element_measures', '_steps', '_tokens_under'
    ]
);

-- The audio's path is kept as the input wrote it. Times are in seconds.
alter table base.utterances add column audio varchar;
alter table base.utterances add column start double;
alter table base.utterances add column "end" double;
alter table base.utterances add column channel varchar;
alter table base.utterances add column other_references varchar[];
-- Stretches of the recording, near this utterance, in which nothing is scored.
alter table base.utterances add column ignored struct(start_time double, end_time double)[];

-- A turn's start is an offset into its text.
alter table base.utterances alter column turns
type struct(speaker varchar, start bigint, start_time double, end_time double)[];
alter table base.hypotheses
add column hypothesis_turns struct(speaker varchar, start bigint, start_time double, end_time double)[];
alter table base.hypotheses add column latency double;

-- Slices by `duration` are the built-in buckets, with which an attribute of that name merged.
update base.attributes set name = 'duration column' where name = 'duration';
alter table base.runs alter column own_attributes type varchar[]
using [if(name = 'duration', 'duration column', name) for name in own_attributes];

-- A scoring's place in the order of arrival: its own id, or the place of the one that it replaced.
alter table base.scorings add column arrival integer;
alter table base.scorings alter column arrival type integer using scoring_id;
-- The traffic mix that was declared when the scoring was made, as JSON.
alter table base.scorings add column weights varchar;

-- The newer version of a preset that an ingest has mentioned, so that it is mentioned once.
alter table base.test_sets add column told_of varchar;

-- Of several references: 0 for the first, n for other_references[n].
alter table base.aligned add column closest integer;
-- The index into ops at which each turn begins.
alter table base.aligned add column turn_steps integer[];
alter table base.aligned add column hypothesis_turn_steps integer[];

-- Where the element starts among the reference's tokens. Earlier scorings lack it.
alter table base.element_results add column token integer;

-- Each measure's table has scoring_id and, if its rows are of one utterance, position. Removing
-- and forgetting find the tables by those columns.

-- One row per stretch of errors that have one cause.
create table base.error_spans (
    scoring_id integer not null,
    position integer not null,
    step integer not null,
    steps integer not null,
    ref_start integer not null,
    ref_count integer not null,
    hyp_start integer not null,
    hyp_count integer not null,
    cause utinyint not null,
    errors integer not null,
    char_errors integer not null
);

-- The cluster is the recording.
create table base.attribution_counts (
    scoring_id integer not null,
    position integer not null,
    cluster varchar not null,
    words integer not null,
    errors integer not null,
    cp_errors integer not null
);

create table base.formatting_counts (
    scoring_id integer not null,
    position integer not null,
    language varchar not null,
    mark varchar not null,
    in_reference integer not null,
    in_hypothesis integer not null,
    correct integer not null
);
