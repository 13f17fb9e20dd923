-- One row per scoring, dimension, value and language. Rows whose language is NULL pool all
-- languages; the others cross the slice with one. Filter on language before summing.
--   language: The language tag; NULL pools all languages.
--   dimension: duration, or an attribute's name.
--   value: The duration bucket or the attribute's value; (not given) where there is none.
--   word_share: The fraction of the words of this dimension and language.
with measures as (
    select
        * exclude (kind),
        _ratio(words, sum(words) over (partition by scoring_id, dimension, language)) as word_share
    from _measures()
    where kind in ('duration', 'attribute')
    -- A sample without durations has no duration slices.
    qualify kind != 'duration' or bool_or(value != '(not given)') over (partition by scoring_id, dimension)
)

select heads.*, measures.* exclude (scoring_id)
from _heads() as heads
inner join measures on heads.scoring_id = measures.scoring_id
