-- The difference in the micro average on the utterances that the baseline transcribed.
with kept as (
    from _scoped_counts($baseline, $candidate) anti join _failed_transcripts([$baseline]) using (position)
    where slice.scope = 'micro'
)

select baseline, candidate, difference, low, high from _mean_differences('kept')
