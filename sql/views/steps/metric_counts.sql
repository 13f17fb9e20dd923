-- Two rows per row of base.counts: its errors and size in words (wer), and in characters (cer).
-- Before anything is forgiven they are errors_as_written and size_as_written, or NULL if not known.
select
    scoring_id, position, language, duration, cluster_kind, cluster, metric,
    case when metric = 'wer' then substitutions + deletions + insertions else char_errors end as errors,
    case when metric = 'wer' then words else chars end as size,
    errors + case metric when 'wer' then forgiven_errors when 'cer' then forgiven_char_errors end as errors_as_written,
    size + case metric when 'wer' then 0 when 'cer' then forgiven_chars end as size_as_written
from base.counts cross join (values ('wer'), ('cer')) as metrics (metric)
