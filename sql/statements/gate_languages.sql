-- The languages of `members` that have words, whether $scoring transcribed them or skipped them.
select row_language
from members left join (from base.counts where scoring_id = $scoring) using (position)
group by row_language
having sum(coalesce(words, length(trim(reference)))) > 0
