-- One row per scoring, language that is judged by CER, and character that was mistaken for another,
-- dropped or added. The characters of each row of confusions are aligned with the fewest edits. Spaces,
-- numbers written another way, other scripts and phrases of over 90 characters in all are left out.
--   op: S if another character was written, D if it was dropped, I if it was added.
--   ref: The reference's character; NULL if it was added.
--   hyp: The system's character; NULL if it was dropped.
with in_characters as not materialized (
    select spans.*
    from steps.scoring_spans as spans
    inner join base.scoring_languages as languages
        on spans.scoring_id = languages.scoring_id and spans.language = languages.language
    where languages.primary_metric = 'cer' and spans.cause not in ('number_format', 'wrong_script')
),

phrases as (
    select
        * exclude (position, step, steps, ref_start, cause, op, ref, hyp),
        replace(coalesce(ref, ''), ' ', '') as said,
        replace(coalesce(hyp, ''), ' ', '') as written,
        count(*) as times
    from _confusions('in_characters')
    group by all
),

coded as (
    select
        *,
        _in_ascii(said, said || written) as said_codes,
        _in_ascii(written, said || written) as written_codes
    from phrases
    where length(said || written) <= 90
),

aligned as (select *, _character_ops(said_codes, written_codes) as ops from coded),

pairs as (
    select
        * exclude (said, written, said_codes, written_codes, ops),
        unnest(string_split(ops, '')) as op,
        unnest(_character_at_each_step(said, ops, 'CSD', 'I')) as ref,
        unnest(_character_at_each_step(written, ops, 'CSI', 'D')) as hyp
    from aligned
)

select * exclude (times), sum(times)::bigint as occurrences
from pairs
where op != 'C'
group by all
