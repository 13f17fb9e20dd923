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

-- Each count once for every slice that it is in. A filter on `kind` drops the other branches.
create or replace macro _sliced() as table
select 'total' as kind, null::varchar as slice_language, null::varchar as dimension, null::varchar as value, *
from base.counts
union all
select 'language', language, null, null, * from base.counts
union all
select 'duration', unnest([null, language]), 'duration', _duration_bucket(duration), * from base.counts
union all
select 'attribute', unnest([null, counts.language]), attributes.name, coalesce(attributes.value, '(not given)'), counts.*
from base.counts as counts
inner join _attributes() as attributes
    on counts.scoring_id = attributes.scoring_id and counts.position = attributes.position;

-- The measures of every slice. Each step groups by the slice, so filters reach the counts.
create or replace macro _measures() as table
with clusters as (
    select
        scoring_id,
        kind,
        slice_language,
        dimension,
        value,
        cluster_kind,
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
        max(char_errors) as k_most_char_errors
    from _sliced()
    group by scoring_id, kind, slice_language, dimension, value, cluster_kind, cluster
),

shifted as (
    select
        *,
        _shift(k_errors, k_words, sum(k_errors) over whole, sum(k_words) over whole) as wer_shift,
        _shift(k_char_errors, k_chars, sum(k_char_errors) over whole, sum(k_chars) over whole) as cer_shift
    from clusters
    window whole as (partition by scoring_id, kind, slice_language, dimension, value)
),

pooled as (
    select
        scoring_id,
        kind,
        slice_language as language,
        dimension,
        value,
        sum(k_utterances)::bigint as utterances,
        nullif(count(*) filter (cluster_kind = 'speaker'), 0) as speakers,
        count(*) as clusters,
        _interval_unit(cluster_kind) as interval_unit,
        sum(k_words)::bigint as words,
        sum(k_errors)::bigint as errors,
        sum(k_substitutions)::bigint as substitutions,
        sum(k_deletions)::bigint as deletions,
        sum(k_insertions)::bigint as insertions,
        sum(k_chars)::bigint as chars,
        sum(k_char_errors)::bigint as char_errors,
        sum(k_inaudible)::bigint as inaudible,
        _ratio(sum(k_errors), sum(k_words)) as wer,
        _rate_se(k_errors, k_words, wer_shift) as wer_se,
        _df(k_words) as wer_df,
        _ratio(sum(k_char_errors), sum(k_chars)) as cer,
        _rate_se(k_char_errors, k_chars, cer_shift) as cer_se,
        _df(k_chars) as cer_df,
        _ratio(max(k_words) filter (cluster_kind = 'speaker'), sum(k_words)) as top_speaker_word_share,
        _ratio(max(k_errors) filter (cluster_kind = 'speaker'), sum(k_errors)) as top_speaker_error_share,
        _ratio(max(k_most_words), sum(k_words)) as top_utterance_word_share,
        _ratio(max(k_most_errors), sum(k_errors)) as top_utterance_error_share,
        _ratio(max(k_most_char_errors), sum(k_char_errors)) as top_utterance_char_error_share
    from shifted
    group by scoring_id, kind, slice_language, dimension, value
)

select
    scoring_id,
    kind,
    language,
    dimension,
    value,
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
    wer,
    _rate_low(wer, wer_se, wer_df) as wer_low,
    _rate_high(wer, wer_se, wer_df, words) as wer_high,
    chars,
    char_errors,
    cer,
    _rate_low(cer, cer_se, cer_df) as cer_low,
    _rate_high(cer, cer_se, cer_df, chars) as cer_high,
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
from pooled;

-- The plain mean of the languages' rates, jackknifed as a whole: a speaker of two languages
-- leaves both at once. A language with one cluster cannot lose it, so there is then no interval.
create or replace macro _macro_averages() as table
with cells as (
    select
        scoring_id,
        language,
        cluster_kind,
        cluster,
        unnest(['wer', 'cer']) as metric,
        unnest([sum(substitutions + deletions + insertions), sum(char_errors)])::bigint as errors,
        unnest([sum(words), sum(chars)])::bigint as size
    from base.counts
    group by scoring_id, language, cluster_kind, cluster
),

totalled as (
    select *, sum(errors) over whole as all_errors, sum(size) over whole as all_size
    from cells
    window whole as (partition by scoring_id, metric, language)
),

clusters as (
    select
        scoring_id,
        metric,
        _sum(errors / all_size) as rates,
        _sum(size / all_size) as weight,
        _sum(errors / pow(all_size, 2)) as variance,
        min(all_size) as smallest,
        case when bool_and(size < all_size) then _sum(_shift(errors, size, all_errors, all_size)) end as shift
    from totalled
    where all_size > 0
    group by scoring_id, metric, cluster_kind, cluster
),

-- The weights of one language sum to one, so all the weights sum to the number of languages.
pooled as (
    select
        scoring_id,
        metric,
        _sum(rates) / round(sum(weight)) as rate,
        _jackknife(shift, weight, sqrt(_sum(variance))) / round(sum(weight)) as se,
        _weighted_df(weight) as df,
        min(smallest) * round(sum(weight)) as size
    from clusters
    group by scoring_id, metric
)

select scoring_id, metric, rate, _rate_low(rate, se, df) as low, _rate_high(rate, se, df, size) as high
from pooled;
