-- A stamp for each scoring that changes when anything stored about it does. Ids alone would not do:
-- a store can be deleted and made again, and a test set gains attributes and second transcribers.
with people as (
    select test_set_id, sum(hash(utterances)) as people from base.utterances as utterances group by all
),

labels as (
    select test_set_id, run_id, sum(hash(attributes)) as hashed from base.attributes as attributes group by all
),

gates as (select run_id, sum(hash(decisions)) as gates from base.gate_decisions as decisions group by all),

standings as (select scoring_id, hash(decision_id, changed) as standing from gate_standings),

humans as (
    select test_set_id, sum(hash(runs, scorings)) as humans
    from base.runs as runs inner join base.scorings as scorings using (run_id)
    where is_human
    group by all
)

select
    scoring_id,
    [
        hash(runs, scorings), people, gates, standing, humans,
        (select sum(hashed) from labels where test_set_id = runs.test_set_id and coalesce(run_id = runs.run_id, true))
    ]::varchar as stamp
from base.scorings as scorings
inner join base.runs as runs using (run_id)
left join people using (test_set_id)
left join gates using (run_id)
left join standings using (scoring_id)
left join humans using (test_set_id)
