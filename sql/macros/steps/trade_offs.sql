-- Speed and price beside accuracy.

-- A price as people type it: 0.36, $0.36 or 0,36 EUR. With 1,200 it is unclear what the comma means.
create or replace macro _price_parts(typed) as regexp_extract(
    typed,
    '^\s*(\p{Sc}|[A-Za-z]{2}\$|[A-Za-z]{3})?\s*(\d*\.?\d+|0,\d+|\d+,\d\d?)\s*(\p{Sc}|[A-Za-z]{3})?\s*$',
    ['before', 'amount', 'after']
);

-- At least as good on both figures, and better on one.
create or replace macro _beats(rate, cost, other_rate, other_cost) as
rate <= other_rate and cost <= other_cost and (rate < other_rate or cost < other_cost);
