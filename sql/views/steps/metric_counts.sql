-- The rows of base.counts once for each metric: errors and size in words (wer), in characters (cer)
-- and, under a phoneme map, in phonemes (per).
-- Before anything is forgiven they are errors_as_written and size_as_written, or NULL if not known.
select
    scoring_id, position, language, duration, cluster_kind, cluster, metric,
    case metric when 'wer' then substitutions + deletions + insertions when 'cer' then char_errors else phoneme_errors end as errors,
    case metric when 'wer' then words when 'cer' then chars else phonemes end as size,
    errors + case metric when 'wer' then forgiven_errors when 'cer' then forgiven_char_errors end as errors_as_written,
    size + case metric when 'wer' then 0 when 'cer' then forgiven_chars end as size_as_written
from base.counts cross join (values ('wer'), ('cer'), ('per')) as metrics (metric)
where metric != 'per' or phonemes is not null
