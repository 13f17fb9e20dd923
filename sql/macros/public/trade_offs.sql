-- Each system's overall rate, as in `ranking`, with its speed and price, and whether
-- no other system beats it. Prices in two currencies are not compared.
--   declared_price: The condition price_per_hour, as it was typed.
--   price_per_hour: That price as a number; NULL if it cannot be read.
--   currency: Its currency, if one was typed.
--   unbeaten_on_speed: Whether no other system is as accurate and as fast, and better in one of the two.
--   unbeaten_on_price: Whether no other system is as accurate and as cheap, and better in one of the two.
create or replace macro trade_offs(ids, traffic_mix) as table
with its_parts as materialized (from _rank_parts(ids, traffic_mix, false)),
its_counts as materialized (from _shared_counts('its_parts')),
its_places as materialized (from _rank_places('its_counts')),

prices as (
    select scoring_id, conditions ->> 'price_per_hour' as declared_price, _price_parts(declared_price) as price
    from base.scorings inner join base.runs using (run_id)
    where list_contains(ids, scoring_id)
),

options as materialized (
    select
        test_set, system, version, scoring_id, primary_metric, round(rate, 12) as rate,
        timed_utterances, rtf_median, rtf_p90, declared_price,
        try_cast(replace(price.amount, ',', '.') as double) as price_per_hour,
        nullif(upper(price.before || price.after), '') as currency
    from _ranked_rates('its_parts', 'its_counts', 'its_places')
    inner join prices using (scoring_id)
    left join (
        select scoring_id, timed_utterances, rtf_median, rtf_p90 from steps.real_time_factors
        where language is null and list_contains(ids, scoring_id)
    ) using (scoring_id)
)

select
    entrant.*,
    case when entrant.rate + entrant.rtf_median is not null then not exists (
        from options as rival
        where rival.test_set = entrant.test_set and _beats(rival.rate, rival.rtf_median, entrant.rate, entrant.rtf_median)
    ) end as unbeaten_on_speed,
    case when entrant.rate + entrant.price_per_hour is not null and currencies <= 1 then not exists (
        from options as rival
        where rival.test_set = entrant.test_set and _beats(rival.rate, rival.price_per_hour, entrant.rate, entrant.price_per_hour)
    ) end as unbeaten_on_price
from options as entrant
inner join (select test_set, count(distinct currency) as currencies from options group by all) using (test_set);
