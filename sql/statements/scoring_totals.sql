-- The sums by which `merge` checks that two stores have counted a scoring ($1) alike.
select sum(words), sum(substitutions + deletions + insertions), sum(chars), sum(char_errors)
from base.counts
where scoring_id = $1
