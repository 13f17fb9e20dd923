"""Find the gaps whose verdict makes sense only once the reader knows of their runaways.

One loop can multiply a rate, yet one utterance cannot show that a system is worse: its rival may
loop on the next sample. So such a gap is within noise, and is given with and without its runaways.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from typer_app.store import Row, Store
from typer_app.store.queries import compare as queries
from typer_app.store.queries.compare import Difference, WithoutRunaways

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


class TiedByRunaways:
    """Finds the systems that tie with the best only because runaways make most of their gap."""

    def __init__(self, store: Store, scoring_ids: Sequence[int], traffic_mix: str | None) -> None:
        self._traffic_mix = traffic_mix
        self._running_away = queries.with_runaways(store, scoring_ids)
        self._calm = cache(partial(queries.rates_without_runaways, store))

    def among(self, rows: Sequence[Row]) -> dict[int, WithoutRunaways]:
        """Give their rates without runaways, by scoring id. `rows` are those of one contest."""
        rated = [row for row in rows if row["rate"] is not None]
        leader = min(rated, key=lambda row: row["rate"], default={})
        found = {}
        for row in rated:
            is_noise = (row["standing"], row["verdict"]) == ("tied", "within_noise")
            is_suspect = is_noise and row["scoring_id"] in self._running_away
            if not (is_suspect and _is_wide(leader["rate"], row["rate"])):
                continue
            language = row.get("language")
            mix = self._traffic_mix if row["is_weighted"] else None
            calm = self._calm(leader["scoring_id"], row["scoring_id"], mix)
            rates = calm.get(("language" if language else "micro", language))
            if rates and _make_most(row["rate"] - leader["rate"], rates):
                found[row["scoring_id"]] = rates
        return found


def _is_wide(baseline: float | None, candidate: float | None) -> bool:
    if baseline is None or candidate is None:
        return False
    lower, higher = sorted([baseline, candidate])
    return higher - lower > max(_WIDE_FROM_SHARE * lower, _WIDE_FROM_POINTS)


def _make_most(gap: float | None, rates: WithoutRunaways) -> bool:
    """Tell whether less than half of a gap is left without the runaways."""
    left = rates.candidate_without_runaways - rates.baseline_without_runaways
    return left / gap < 0.5 if gap else False
