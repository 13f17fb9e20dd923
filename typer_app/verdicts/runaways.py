"""Find the gaps whose verdict makes sense only once the reader knows of their runaways.

One loop can multiply a rate, yet one utterance cannot show that a system is worse: its rival may
loop on the next sample. So such a gap is within noise, and is given with and without its runaways.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from typer_app.store import Store
from typer_app.store.queries import compare as queries
from typer_app.store.queries.compare import Difference, WithoutRunaways
from typer_app.verdicts.rank import Contest, RankedSystem

# A reader expects that a gap under either of these may be chance.
_WIDE_FROM_SHARE = 0.5  # of the lower rate
_WIDE_FROM_POINTS = 0.01


def in_comparison(
    store: Store, baseline: int, candidate: int, rows: Sequence[Difference]
) -> list[Difference]:
    """Add the rates without runaways to each row whose size or whose verdict they explain."""

    def is_wide_noise(row: Difference) -> bool:
        return row.verdict == "within_noise" and _is_wide(row.baseline, row.candidate)

    is_in_doubt = any(row.is_size_uncertain or is_wide_noise(row) for row in rows)
    if not (is_in_doubt and queries.with_runaways(store, [baseline, candidate])):
        return list(rows)
    calm = queries.rates_without_runaways(store, baseline, candidate)

    def explained(row: Difference) -> Difference:
        rates = calm.get((row.scope, row.language))
        if rates and (
            row.is_size_uncertain or (is_wide_noise(row) and _make_most(row.difference, rates))
        ):
            return replace(row, **rates._asdict())
        return row

    return [explained(row) for row in rows]


def in_ranking(store: Store, contests: Sequence[Contest]) -> list[Contest]:
    """Mark each system that is tied with the best only because runaways make most of its gap."""
    ids = {system.scoring_id for contest in contests for system in contest.systems}
    running_away = queries.with_runaways(store, sorted(ids))
    calm = cache(partial(queries.rates_without_runaways, store))

    def explained(contest: Contest, system: RankedSystem) -> RankedSystem:
        is_noise = system.reason_code in ("noise", "too_few") and not contest.is_weighted
        if not (is_noise and system.scoring_id in running_away):
            return system
        leader = contest.rated[0]
        if not _is_wide(leader.rate, system.rate):
            return system
        rows = calm(leader.scoring_id, system.scoring_id)
        rates = rows.get(("language" if contest.language else "micro", contest.language))
        if rates and _make_most(system.difference, rates):
            return replace(system, reason_code="runaways", without_runaways=rates)
        return system

    return [
        replace(contest, systems=[explained(contest, system) for system in contest.systems])
        for contest in contests
    ]


def _is_wide(baseline: float | None, candidate: float | None) -> bool:
    if baseline is None or candidate is None:
        return False
    lower, higher = sorted([baseline, candidate])
    return higher - lower > max(_WIDE_FROM_SHARE * lower, _WIDE_FROM_POINTS)


def _make_most(gap: float | None, rates: WithoutRunaways) -> bool:
    """Tell whether less than half of a gap is left without the runaways."""
    left = rates.candidate_without_runaways - rates.baseline_without_runaways
    return left / gap < 0.5 if gap else False
