-- What two scorings share. Their counts line up where the test set revision, the signature and
-- the language convention are the same.

-- One pair, if it is on one test set revision. It is comparable if scored and prompted alike.
create or replace macro _pair(old_id, new_id) as table
select
    baseline.scoring_id as baseline_id,
    candidate.scoring_id as candidate_id,
    (baseline.signature, baseline.slice_by, baseline.language_mode)
    = (candidate.signature, candidate.slice_by, candidate.language_mode) as is_alike
from steps.all_scorings as baseline inner join steps.all_scorings as candidate using (test_set_id)
where baseline.scoring_id = old_id and candidate.scoring_id = new_id;

-- The counts that two scorings share, once per metric. `pairs` has baseline_id and candidate_id.
-- Gives those, the utterance's position, language, duration and cluster, the metric, and each
-- side's errors and size. With `as_written`, the errors are those before anything is forgiven.
create or replace macro _paired_counts(pairs, as_written := false) as table
select
    pair.baseline_id,
    pair.candidate_id,
    candidate.position,
    candidate.language,
    candidate.duration,
    candidate.cluster,
    candidate.cluster_kind,
    candidate.metric,
    case
        when candidate.metric = 'wer' then baseline.substitutions + baseline.deletions + baseline.insertions
        when candidate.metric = 'cer' then baseline.char_errors
        else baseline.phoneme_errors
    end + case
        when not as_written then 0
        when candidate.metric = 'wer' then baseline.forgiven_errors
        else baseline.forgiven_char_errors
    end as baseline_errors,
    case
        when candidate.metric = 'wer' then baseline.words
        when candidate.metric = 'cer' then baseline.chars + case when as_written then baseline.forgiven_chars else 0 end
        else baseline.phonemes
    end as baseline_size,
    case when as_written then candidate.errors_as_written else candidate.errors end as candidate_errors,
    case when as_written then candidate.size_as_written else candidate.size end as candidate_size
from (from query_table(pairs)) as pair
inner join steps.metric_counts as candidate on pair.candidate_id = candidate.scoring_id
inner join base.counts as baseline
    on pair.baseline_id = baseline.scoring_id and candidate.position = baseline.position and candidate.cluster = baseline.cluster
where not as_written or baseline.forgiven_errors + candidate.errors_as_written is not null;

-- The decisive elements that both scorings looked for, in the shape of _paired_counts. An error is
-- a lost one.
create or replace macro _paired_elements(pairs) as table
select
    pair.baseline_id,
    pair.candidate_id,
    candidate.position,
    candidate.occurrence,
    candidate.text,
    candidate.element_type,
    candidate.language,
    candidate.cluster,
    candidate.cluster_kind,
    'elements' as metric,
    (baseline.outcome = 'lost')::integer as baseline_errors,
    1 as baseline_size,
    (candidate.outcome = 'lost')::integer as candidate_errors,
    1 as candidate_size
from (from query_table(pairs)) as pair
inner join base.element_results as candidate on pair.candidate_id = candidate.scoring_id
inner join base.element_results as baseline
    on
        pair.baseline_id = baseline.scoring_id
        and (candidate.position, candidate.element_type, candidate.text, candidate.occurrence)
        = (baseline.position, baseline.element_type, baseline.text, baseline.occurrence)
where baseline.outcome != 'unspoken' and candidate.outcome != 'unspoken';

-- One row per scoring and language with speech: whether it gave any output there (has_output).
create or replace macro _coverage(ids) as table
with _chosen_runs as (select scoring_id, run_id, test_set_id from steps.all_scorings where list_contains(ids, scoring_id)),

-- White space sorts before '!', which spares most texts the pattern.
_blanks as (
    select scoring_id, position from base.hypotheses inner join _chosen_runs using (run_id)
    where hypothesis is null or hypothesis < '!' and not regexp_matches(hypothesis, '\S')
)

select scoring_id, test_set_id, language, has_output
from (
    select scoring_id, language, bool_or(_blanks.position is null) as has_output
    from base.counts left join _blanks using (scoring_id, position)
    where list_contains(ids, scoring_id)
    group by scoring_id, language
    having sum(words) > 0
)
inner join _chosen_runs using (scoring_id);

-- Of `source`, the rows of one pair in the languages in which both gave some output.
create or replace macro _where_covered(source, old_id, new_id) as table
from query_table(source)
where language not in (select language from _coverage([old_id, new_id]) where not has_output);

-- The rows of _paired_counts on which one pair is compared.
create or replace macro _compared_counts(old_id, new_id) as table
with _compared_pair as (from _pair(old_id, new_id)),

_all_counts as (from _paired_counts('_compared_pair'))

from _where_covered('_all_counts', old_id, new_id);

-- The rows of _compared_counts, once for each row of paired_differences (slice) that they belong to.
create or replace macro _scoped_counts(old_id, new_id) as table
with _scoped_pair as (select old_id as baseline_id, new_id as candidate_id)

select counts.*, slice, stratum, weight
from _compared_counts(old_id, new_id) as counts
inner join _pair_rows('_scoped_pair') using (baseline_id, candidate_id, language, metric);

-- The shared counts in the micro average's metric, each with its part in the difference (points).
create or replace macro _parts_of_change(old_id, new_id) as table
select
    *,
    candidate_errors / sum(candidate_size) over () - baseline_errors / sum(baseline_size) over () as points
from _compared_counts(old_id, new_id)
where metric = (select metric from _metrics_of(old_id, new_id) where language is null);

-- What the bootstrap resamples for each row of paired_differences. `piece` is the speaker where
-- one is labelled, and otherwise the utterance, so that the wider of two intervals can be taken.
create or replace macro _bootstrap_cells(old_id, new_id) as table
with _pieces as (
    select
        candidate_id as filter_id, slice, 1 as side, stratum, cluster_kind, cluster,
        case when cluster_kind = 'speaker' then 'speaker' || cluster else position::varchar end as piece,
        [sum(baseline_errors), sum(baseline_size), sum(candidate_errors), sum(candidate_size)] as sums
    from _scoped_counts(old_id, new_id)
    group by all
)

select
    slice.scope, slice.language, list(stratum) as strata, list(cluster_kind || cluster) as clusters,
    list(piece) as pieces, list(sums) as sums
from _in_blocks('_pieces')
group by all;
