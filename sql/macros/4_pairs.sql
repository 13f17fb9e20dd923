-- Which scorings are set side by side, and what they share. Counts line up where the test set
-- revision, the signature and the language convention are the same.

-- For each scoring of a system, the second transcribers' scorings.
create or replace macro _human_scorings() as table
select own.scoring_id, max(other.scoring_id) as human_id
from _scorings() as own
inner join _scorings() as other using (test_set_id, signature, slice_by)
where other.is_human and not own.is_human
group by own.scoring_id, other.run_id;

-- For each detected-language scoring, the same version's forced one on the nearest date.
create or replace macro _language_twins() as table
select other.scoring_id as baseline_id, own.scoring_id as candidate_id
from _scorings() as own
inner join _scorings() as other using (test_set_id, signature, slice_by)
where
    own.language_mode = 'detected' and other.language_mode = 'forced' and not other.is_human
    and own.system = other.system and own.version = other.version
    and own.custom_vocabulary is not distinct from other.custom_vocabulary
qualify row_number() over (
    partition by own.scoring_id order by abs(own.date - other.date), other.is_primary desc, other.scoring_id desc
) = 1;

-- The counts that two scorings share, once per metric. `pairs` has baseline_id and candidate_id.
create or replace macro _paired_counts(pairs) as table
select
    pair.baseline_id,
    pair.candidate_id,
    c.position,
    c.language,
    c.duration,
    c.cluster,
    c.cluster_kind,
    c.metric,
    case when c.metric = 'wer' then b.substitutions + b.deletions + b.insertions else b.char_errors end as baseline_errors,
    case when c.metric = 'wer' then b.words else b.chars end as baseline_size,
    c.errors as candidate_errors,
    c.size as candidate_size
from (from query_table(pairs)) as pair
inner join _metric_counts() as c on pair.candidate_id = c.scoring_id
inner join base.counts as b
    on pair.baseline_id = b.scoring_id and c.position = b.position and c.cluster = b.cluster;

-- The same for the decisive elements that both scorings looked for. An error is a lost one.
create or replace macro _paired_elements(pairs) as table
select
    pair.baseline_id,
    pair.candidate_id,
    c.position,
    c.occurrence,
    c.text,
    c.element_type,
    c.language,
    c.cluster,
    c.cluster_kind,
    'elements' as metric,
    (b.outcome = 'lost')::integer as baseline_errors,
    1 as baseline_size,
    (c.outcome = 'lost')::integer as candidate_errors,
    1 as candidate_size
from (from query_table(pairs)) as pair
inner join base.element_results as c on pair.candidate_id = c.scoring_id
inner join base.element_results as b
    on
        pair.baseline_id = b.scoring_id
        and (c.position, c.element_type, c.text, c.occurrence) = (b.position, b.element_type, b.text, b.occurrence)
where b.outcome != 'unspoken' and c.outcome != 'unspoken';
