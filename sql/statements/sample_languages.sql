-- A scoring's languages, the largest first.
select language, language_name
from base.counts inner join base.scoring_languages using (scoring_id, language)
where scoring_id = $scoring
group by all
order by sum(words) desc, language
