-- Speed and price beside accuracy.

-- Each scoring's real-time factors, by language and, where the language is NULL, in all.
create or replace macro _latencies() as table
with timed as (
    select scoring_id, unnest([counts.language, null]) as language, latency / utterances.duration as rtf
    from _scorings()
    inner join base.hypotheses using (run_id)
    inner join base.utterances as utterances using (test_set_id, position)
    inner join base.counts as counts using (scoring_id, position)
    where opens_utterance and latency is not null and utterances.duration > 0
)

select
    scoring_id, language, count(*) as timed_utterances,
    quantile_cont(rtf, 0.5) as rtf_median, quantile_cont(rtf, 0.9) as rtf_p90
from timed
group by scoring_id, language;

-- A price as people type it: 0.36, $0.36 or 0,36 EUR. With 1,200 it is unclear what the comma means.
create or replace macro _price_parts(typed) as regexp_extract(
    typed,
    '^\s*(\p{Sc}|[A-Za-z]{2}\$|[A-Za-z]{3})?\s*(\d*\.?\d+|0,\d+|\d+,\d\d?)\s*(\p{Sc}|[A-Za-z]{3})?\s*$',
    ['before', 'amount', 'after']
);

-- At least as good on both figures, and better on one.
create or replace macro _beats(rate, cost, other_rate, other_cost) as
rate <= other_rate and cost <= other_cost and (rate < other_rate or cost < other_cost);

-- For analysts: each system's overall rate, as in `ranking`, with its speed and price, and whether
-- no other system beats it. Prices in two currencies are not compared.
create or replace macro trade_offs(ids, traffic_mix) as table
with its_parts as materialized (from _rank_parts(ids, traffic_mix, false)),
its_counts as materialized (from _shared_counts('its_parts')),
its_places as materialized (from _places('its_counts')),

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
        select scoring_id, timed_utterances, rtf_median, rtf_p90 from _latencies()
        where language is null and list_contains(ids, scoring_id)
    ) using (scoring_id)
)

select
    own.*,
    case when own.rate + own.rtf_median is not null then not exists (
        from options as other
        where other.test_set = own.test_set and _beats(other.rate, other.rtf_median, own.rate, own.rtf_median)
    ) end as unbeaten_on_speed,
    case when own.rate + own.price_per_hour is not null and currencies <= 1 then not exists (
        from options as other
        where other.test_set = own.test_set and _beats(other.rate, other.price_per_hour, own.rate, own.price_per_hour)
    ) end as unbeaten_on_price
from options as own
inner join (select test_set, count(distinct currency) as currencies from options group by all) using (test_set);
