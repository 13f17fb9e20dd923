-- Raw text and counts. The views divide. There are no keys: they make a write ten times slower,
-- and one module does all the writing.
create schema base;

-- Ids are never used twice, so a removed run cannot be mistaken for a later one.
create table base.store (format_version integer not null, last_id integer not null);
insert into base.store values (1, 0);

create table base.test_sets (
    test_set_id integer not null,
    name varchar not null,
    revision integer not null,
    fingerprint varchar not null,
    description varchar,
    transcribed_by varchar,
    instructions varchar,
    notice varchar,
    withdrawn_utterances integer not null default 0,
    amended_on date
);

create table base.utterances (
    test_set_id integer not null,
    position integer not null,
    id varchar not null,
    reference varchar not null,
    language varchar not null,
    speaker varchar,
    recording varchar,
    duration double,
    reference_language varchar,
    speaker_language varchar,
    turns struct(speaker varchar, start bigint)[],
    elements struct(type varchar, text varchar, variants varchar[], start bigint, "end" bigint)[]
);

-- A row without a run belongs to the test set. A run's own attribute hides that of the same name.
create table base.attributes (
    test_set_id integer not null,
    run_id integer,
    position integer not null,
    name varchar not null,
    value varchar
);

-- Digests of forgotten speakers and their utterances' ids, so that an old file cannot bring them back.
create table base.forgotten (test_set varchar not null, kind varchar not null, digest varchar not null);

-- A second human transcription is a run too, with the transcriber as its system.
create table base.runs (
    run_id integer not null,
    test_set_id integer not null,
    is_human boolean not null,
    system varchar not null,
    version varchar not null,
    date date not null,
    language_mode varchar not null,
    custom_vocabulary varchar,
    conditions varchar not null,
    fingerprint varchar not null,
    own_attributes varchar[] not null,
    source_format varchar not null,
    skips_missing boolean not null,
    extra integer not null
);

-- A null hypothesis is a missing one.
create table base.hypotheses (
    run_id integer not null,
    position integer not null,
    hypothesis varchar,
    detected_language varchar
);

create table base.scorings (
    scoring_id integer not null,
    run_id integer not null,
    is_primary boolean not null,
    normalizer varchar not null,
    aligner varchar not null,
    optional_words boolean not null,
    signature varchar not null,
    settings varchar,
    scored_by varchar,
    slice_by varchar not null,
    setup varchar not null,
    missing integer not null,
    empty integer not null,
    warnings varchar not null
);

create table base.scoring_languages (
    scoring_id integer not null,
    language varchar not null,
    language_name varchar not null,
    script varchar not null,
    word_unit varchar not null,
    primary_metric varchar not null
);

-- One row per utterance; in a call with turns, one per speaker of the call.
-- The cluster is what an interval leaves out: the speaker, else the recording, else the utterance.
create table base.counts (
    scoring_id integer not null,
    position integer not null,
    opens_utterance boolean not null,
    language varchar not null,
    cluster varchar not null,
    cluster_kind varchar not null,
    duration double,
    words integer not null,
    substitutions integer not null,
    deletions integer not null,
    insertions integer not null,
    chars integer not null,
    char_errors integer not null,
    inaudible integer not null,
    tone_letters integer,
    tone_errors integer,
    phonemes integer,
    phoneme_errors integer,
    mapped_chars integer,
    mappable_chars integer
);

create table base.aligned (
    scoring_id integer not null,
    position integer not null,
    ref_tokens varchar not null,
    hyp_tokens varchar not null,
    ops varchar not null
);

create table base.element_results (
    scoring_id integer not null,
    position integer not null,
    occurrence integer not null,
    language varchar not null,
    cluster varchar not null,
    cluster_kind varchar not null,
    element_type varchar not null,
    text varchar not null,
    outcome varchar not null,
    heard varchar
);

-- Never updated: the policy and the findings stand as they were when the gate ran.
create table base.gate_decisions (
    decision_id integer not null,
    run_id integer not null,
    decided_on date not null,
    outcome varchar not null,
    policy varchar not null,
    decision varchar not null
);

create table base.spot_checks (
    spot_check_id integer not null,
    system varchar not null,
    version varchar not null,
    date date not null,
    notice varchar,
    fingerprint varchar not null
);

create table base.spot_check_items (
    spot_check_id integer not null,
    position integer not null,
    call varchar not null,
    element_type varchar not null,
    text varchar not null,
    matched boolean not null,
    overrule boolean,
    nearest varchar
);
