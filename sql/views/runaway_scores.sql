-- One row per scoring and language: the share of utterances that run away or are cut short. The
-- row without a language is the total.
--   runaways: The utterances in which the system wrote a loop or added a passage.
--   runaway_share: Their share of the utterances.
--   cut_short: The utterances in which the system wrote nothing or dropped passages that hold a tenth of the words.
--   cut_short_share: Their share of the utterances.
with trials as not materialized (
    select
        counts.scoring_id as filter_id,
        unnest([
            {'kind': 'runaway', 'language': null}, {'kind': 'runaway', 'language': counts.language},
            {'kind': 'cut_short', 'language': null}, {'kind': 'cut_short', 'language': counts.language}
        ]) as slice,
        counts.cluster,
        counts.cluster_kind,
        coalesce(unnest([runs_away, runs_away, is_cut_short, is_cut_short]), false) as hit
    from base.counts as counts
    left join steps.runaway_utterances as flagged on counts.scoring_id = flagged.scoring_id and counts.position = flagged.position
    where counts.opens_utterance
),

shares as (
    select
        filter_id as scoring_id,
        slice.language as language,
        max(size) as utterances,
        max(hits) filter (slice.kind = 'runaway') as runaways,
        max(share) filter (slice.kind = 'runaway') as runaway_share,
        max(low) filter (slice.kind = 'runaway') as runaway_share_low,
        max(high) filter (slice.kind = 'runaway') as runaway_share_high,
        max(hits) filter (slice.kind = 'cut_short') as cut_short,
        max(share) filter (slice.kind = 'cut_short') as cut_short_share,
        max(low) filter (slice.kind = 'cut_short') as cut_short_share_low,
        max(high) filter (slice.kind = 'cut_short') as cut_short_share_high,
        max(clusters) as clusters,
        max(interval_unit) as interval_unit
    from _shares('trials', is_rare := true)
    group by filter_id, slice.language
)

select scoring_columns.*, shares.* exclude (scoring_id)
from steps.scoring_columns
inner join shares on scoring_columns.scoring_id = shares.scoring_id
