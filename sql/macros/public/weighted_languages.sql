-- The weight of the mix that each of these scorings' languages falls under, if any.
--   weighted_as: The tag in the mix whose weight covers the language; NULL if none does.
create or replace macro weighted_languages(ids, traffic_mix) as table
with chosen_mixes as (select unnest(ids) as scoring_id, traffic_mix::varchar as mix)

select scoring_id, language, language_name, sum(words)::bigint as words, case when weight > 0 then stratum end as weighted_as
from base.scoring_languages
inner join base.counts using (scoring_id, language)
left join _mix_strata('chosen_mixes') using (scoring_id, language)
where list_contains(ids, scoring_id)
group by scoring_id, language, language_name, stratum, weight;
