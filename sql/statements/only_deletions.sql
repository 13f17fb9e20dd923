-- The scorings that lack transcripts, and in which all the errors of some language are dropped words.
select distinct scoring_id
from base.counts
where scoring_id in (
    select scoring_id from scorings where list_contains($ids::integer[], scoring_id) and missing + empty + failed > 0
)
group by scoring_id, language
having sum(substitutions + insertions) = 0 and sum(deletions) > 0
