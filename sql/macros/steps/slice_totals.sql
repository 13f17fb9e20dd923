-- The columns that run_scores, language_scores and slice_scores share.

-- One part dominates when it holds most of the whole, or a quarter and five times its even share.
create or replace macro _dominates(share, parts) as
parts > 1 and (share > 0.5 and share > 1.5 / parts or share > 0.25 and share > 5 / parts);

-- The counts, rates and warnings of any slices. `source` has rows of base.counts, each with a slice.
-- Gives one row per scoring_id and slice.
create or replace macro _slice_totals(source) as table
with _cluster_sums as not materialized (
    select
        scoring_id,
        slice,
        cluster_kind,
        cluster,
        count(*) filter (opens_utterance) as cluster_utterances,
        sum(words)::bigint as cluster_words,
        sum(substitutions + deletions + insertions)::bigint as cluster_errors,
        sum(substitutions) as cluster_substitutions,
        sum(deletions) as cluster_deletions,
        sum(insertions) as cluster_insertions,
        sum(chars)::bigint as cluster_chars,
        sum(char_errors)::bigint as cluster_char_errors,
        sum(inaudible) as cluster_inaudible,
        max(words) as cluster_most_words,
        max(substitutions + deletions + insertions) as cluster_most_errors,
        max(char_errors) as cluster_most_char_errors,
        _moments((substitutions + deletions + insertions), words) as cluster_word_moments,
        _moments(char_errors, chars) as cluster_char_moments
    from query_table(source)
    group by scoring_id, slice, cluster_kind, cluster
),

_slice_sums as (
    select
        scoring_id,
        slice,
        sum(cluster_utterances)::bigint as utterances,
        nullif(count(*) filter (cluster_kind = 'speaker'), 0) as speakers,
        sum(cluster_words)::bigint as words,
        sum(cluster_errors)::bigint as errors,
        sum(cluster_substitutions)::bigint as substitutions,
        sum(cluster_deletions)::bigint as deletions,
        sum(cluster_insertions)::bigint as insertions,
        sum(cluster_chars)::bigint as chars,
        sum(cluster_char_errors)::bigint as char_errors,
        sum(cluster_inaudible)::bigint as inaudible,
        _ratio(max(cluster_words) filter (cluster_kind = 'speaker'), words) as top_speaker_word_share,
        _ratio(max(cluster_errors) filter (cluster_kind = 'speaker'), errors) as top_speaker_error_share,
        _ratio(max(cluster_most_words), words) as top_utterance_word_share,
        _ratio(max(cluster_most_errors), errors) as top_utterance_error_share,
        _ratio(max(cluster_most_char_errors), char_errors) as top_utterance_char_error_share
    from _cluster_sums
    group by scoring_id, slice
),

_both_metrics as (
    select
        scoring_id as filter_id,
        {'slice': slice, 'metric': metric} as slice,
        1 as side,
        1 as stratum,
        1 as weight,
        cluster_kind,
        cluster,
        case when metric = 'wer' then cluster_errors else cluster_char_errors end as errors,
        case when metric = 'wer' then cluster_words else cluster_chars end as size,
        errors as events,
        case when metric = 'wer' then cluster_word_moments else cluster_char_moments end as moments
    from _cluster_sums cross join (values ('wer'), ('cer')) as metrics (metric)
),

_bounds as (
    select
        filter_id,
        slice as bounded,
        max(clusters) as clusters,
        max(interval_unit) as interval_unit,
        max(low) filter (metric = 'wer') as wer_low,
        max(high) filter (metric = 'wer') as wer_high,
        max(low) filter (metric = 'cer') as cer_low,
        max(high) filter (metric = 'cer') as cer_high
    from (select filter_id, unnest(slice), clusters, interval_unit, low, high from _rates_of_cells('_both_metrics'))
    group by filter_id, slice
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
from _slice_sums inner join _bounds on scoring_id = filter_id and slice is not distinct from bounded;
