-- Two rows per row of base.counts: its errors and size in words (wer), and in characters (cer).
select
    scoring_id, position, language, duration, cluster_kind, cluster, metric,
    case when metric = 'wer' then substitutions + deletions + insertions else char_errors end as errors,
    case when metric = 'wer' then words else chars end as size
from base.counts cross join (values ('wer'), ('cer')) as metrics (metric)
