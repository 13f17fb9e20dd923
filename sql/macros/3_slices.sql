-- Every scoring with its run and test set, second transcribers included.
create or replace macro _scorings() as table
select
    runs.system,
    runs.version,
    runs.date,
    test_sets.name as test_set,
    runs.language_mode,
    scorings.normalizer,
    scorings.is_primary,
    runs.custom_vocabulary,
    scorings.scoring_id,
    scorings.run_id,
    runs.test_set_id,
    runs.is_human,
    scorings.signature,
    scorings.slice_by
from base.scorings as scorings
inner join base.runs as runs on scorings.run_id = runs.run_id
inner join base.test_sets as test_sets on runs.test_set_id = test_sets.test_set_id;

-- The columns that every view of a scoring starts with.
create or replace macro _heads() as table
select * exclude (run_id, test_set_id, is_human, signature, slice_by) from _scorings() where not is_human;

create or replace macro _attributes() as table
select scorings.scoring_id, attributes.position, attributes.name, attributes.value
from base.scorings as scorings
inner join base.runs as runs on scorings.run_id = runs.run_id
inner join base.attributes as attributes on runs.test_set_id = attributes.test_set_id
where coalesce(attributes.run_id = runs.run_id, not list_contains(runs.own_attributes, attributes.name));

-- Each count twice: in words and in characters.
create or replace macro _metric_counts() as table
select
    scoring_id, position, language, duration, cluster_kind, cluster, metric,
    case when metric = 'wer' then substitutions + deletions + insertions else char_errors end as errors,
    case when metric = 'wer' then words else chars end as size
from base.counts cross join (values ('wer'), ('cer')) as metrics (metric);

-- The metric that judges a row. A language has its own. Where the language is NULL, all are
-- pooled, and that is in characters only if each of them is.
create or replace macro _metrics() as table
select scoring_id, slice_language as language, case when bool_and(primary_metric = 'cer') then 'cer' else 'wer' end as metric
from (select *, unnest([language, null]) as slice_language from base.scoring_languages)
group by scoring_id, slice_language;

-- The counts, rates and warnings of any slices. `source` has rows of base.counts, each with a slice.
create or replace macro _measures(source) as table
with _cluster_sums as not materialized (
    select
        scoring_id,
        slice,
        cluster_kind,
        cluster,
        count(*) filter (opens_utterance) as k_utterances,
        sum(words)::bigint as k_words,
        sum(substitutions + deletions + insertions)::bigint as k_errors,
        sum(substitutions) as k_substitutions,
        sum(deletions) as k_deletions,
        sum(insertions) as k_insertions,
        sum(chars)::bigint as k_chars,
        sum(char_errors)::bigint as k_char_errors,
        sum(inaudible) as k_inaudible,
        max(words) as k_most_words,
        max(substitutions + deletions + insertions) as k_most_errors,
        max(char_errors) as k_most_char_errors,
        _moments((substitutions + deletions + insertions), words) as k_word_moments,
        _moments(char_errors, chars) as k_char_moments
    from query_table(source)
    group by scoring_id, slice, cluster_kind, cluster
),

_slice_sums as (
    select
        scoring_id,
        slice,
        sum(k_utterances)::bigint as utterances,
        nullif(count(*) filter (cluster_kind = 'speaker'), 0) as speakers,
        sum(k_words)::bigint as words,
        sum(k_errors)::bigint as errors,
        sum(k_substitutions)::bigint as substitutions,
        sum(k_deletions)::bigint as deletions,
        sum(k_insertions)::bigint as insertions,
        sum(k_chars)::bigint as chars,
        sum(k_char_errors)::bigint as char_errors,
        sum(k_inaudible)::bigint as inaudible,
        _ratio(max(k_words) filter (cluster_kind = 'speaker'), words) as top_speaker_word_share,
        _ratio(max(k_errors) filter (cluster_kind = 'speaker'), errors) as top_speaker_error_share,
        _ratio(max(k_most_words), words) as top_utterance_word_share,
        _ratio(max(k_most_errors), errors) as top_utterance_error_share,
        _ratio(max(k_most_char_errors), char_errors) as top_utterance_char_error_share
    from _cluster_sums
    group by scoring_id, slice
),

_both_metrics as (
    select
        scoring_id as owner_id,
        {'slice': slice, 'metric': metric} as slice,
        1 as side,
        1 as stratum,
        1 as weight,
        cluster_kind,
        cluster,
        case when metric = 'wer' then k_errors else k_char_errors end as errors,
        case when metric = 'wer' then k_words else k_chars end as size,
        errors as events,
        case when metric = 'wer' then k_word_moments else k_char_moments end as moments
    from _cluster_sums cross join (values ('wer'), ('cer')) as metrics (metric)
),

_bounds as (
    select
        owner_id,
        slice as bounded,
        max(clusters) as clusters,
        max(interval_unit) as interval_unit,
        max(low) filter (metric = 'wer') as wer_low,
        max(high) filter (metric = 'wer') as wer_high,
        max(low) filter (metric = 'cer') as cer_low,
        max(high) filter (metric = 'cer') as cer_high
    from (select owner_id, unnest(slice), clusters, interval_unit, low, high from _rates_of_cells('_both_metrics'))
    group by owner_id, slice
)

select
    scoring_id,
    slice,
    utterances,
    speakers,
    words,
    errors,
    substitutions,
    deletions,
    insertions,
    _ratio(substitutions, errors) as substitution_share,
    _ratio(deletions, errors) as deletion_share,
    _ratio(insertions, errors) as insertion_share,
    _ratio(errors, words) as wer,
    wer_low,
    wer_high,
    chars,
    char_errors,
    _ratio(char_errors, chars) as cer,
    cer_low,
    cer_high,
    interval_unit,
    clusters,
    inaudible,
    top_speaker_word_share,
    top_speaker_error_share,
    top_utterance_word_share,
    top_utterance_error_share,
    top_utterance_char_error_share,
    -- Shares of a handful of errors say nothing, hence the ten.
    list_filter(
        [
            case when speakers < 10 then 'few_speakers' end,
            case when _dominates(top_speaker_word_share, clusters) then 'speaker_dominates_words' end,
            case when errors >= 10 and _dominates(top_speaker_error_share, clusters) then 'speaker_dominates_errors' end,
            case when _dominates(top_utterance_word_share, utterances) then 'utterance_dominates_words' end,
            case
                when errors >= 10 and _dominates(greatest(top_utterance_error_share, top_utterance_char_error_share), utterances)
                    then 'utterance_dominates_errors'
            end,
            case when errors >= 10 and deletions > errors / 2 then 'deletions_dominate' end,
            case when errors >= 10 and insertions > errors / 2 then 'insertions_dominate' end
        ],
        lambda code: code is not null
    ) as warnings
from _slice_sums inner join _bounds on scoring_id = owner_id and slice is not distinct from bounded;

create or replace macro _language_measures() as table
with _by_language as not materialized (select language as slice, * from base.counts)

select slice as language, * exclude (slice) from _measures('_by_language');

-- A tag's languages without script or region, under one code where recognizers report another.
create or replace macro _spoken_languages(tag) as list_transform(
    string_split(regexp_replace(tag, '-[^+]*', '', 'g'), '+'),
    lambda code: case code when 'nb' then 'no' when 'fil' then 'tl' when 'jw' then 'jv' else code end
);
