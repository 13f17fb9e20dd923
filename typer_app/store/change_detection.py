"""Tell cheaply whether anything stored about a scoring has changed."""

from typer_app.store.connection import Store

# Ids alone would not do: a store can be deleted and made again, and a test set gains attributes
# and second transcribers.
_STAMPS = """
    with people as (select test_set_id, sum(hash(u)) as people from base.utterances u group by all),
    labels as (select test_set_id, run_id, sum(hash(a)) as sum from base.attributes a group by all),
    gates as (select run_id, sum(hash(g)) as gates from base.gate_decisions g group by all),
    standings as (select scoring_id, hash(decision_id, changed) as standing from gate_standings),
    humans as (
        select test_set_id, sum(hash(r, s)) as humans
        from base.runs r inner join base.scorings s using (run_id) where is_human group by all
    )
    select scoring_id, [hash(r, s), people, gates, standing, humans, (
        select sum(sum) from labels
        where test_set_id = r.test_set_id and coalesce(run_id = r.run_id, true)
    )]::varchar as stamp
    from base.scorings s inner join base.runs r using (run_id)
    left join people using (test_set_id)
    left join gates using (run_id)
    left join standings using (scoring_id)
    left join humans using (test_set_id)
"""


def scoring_stamps(store: Store) -> dict[int, str]:
    return {row["scoring_id"]: row["stamp"] for row in store.rows(_STAMPS)}
