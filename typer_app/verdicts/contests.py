"""Who is best, tied, behind or absent in each row of a ranking, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from typer_app.store import Store, pairs
from typer_app.store.catalog import Scoring
from typer_app.store.pairs import Difference
from typer_app.store.ranking_queries import Ranked, Standing
from typer_app.wording import metric_label, percent


@dataclass(frozen=True)
class Place:
    """One system in one row. The difference and the verdict are against the row's best."""

    system: str
    version: str
    rate: float | None
    low: float | None
    high: float | None
    standing: Standing
    reason: str | None
    verdict: str | None
    difference: float | None
    scoring_id: int = field(repr=False)
    name: str = field(repr=False)
    is_covered: bool = field(repr=False)


@dataclass(frozen=True)
class Contest:
    """One language or, without one, all of them."""

    language: str | None = None
    metric: str = "wer"
    systems: list[Place] = field(default_factory=list)  # the lowest rate first
    language_name: str | None = None
    word_unit: str | None = None
    is_weighted: bool = False
    utterances: int = 0  # those that every covering system was given
    left_out: int = 0  # those that some of them skipped
    interval_unit: str | None = None
    floor: float | None = None

    def standing(self, *standings: Standing) -> list[Place]:
        return [each for each in self.systems if each.standing in standings]

    @property
    def rated(self) -> list[Place]:
        return self.standing("best", "tied", "behind")

    @property
    def label(self) -> str:
        return "Weighted " * self.is_weighted + metric_label(self.metric, self.word_unit)

    def of(self, scoring_id: int) -> Place:
        return next(each for each in self.systems if each.scoring_id == scoring_id)


def names_of(scorings: Sequence[Scoring]) -> dict[int, str]:
    """A version that every system shares, such as the month of the trial, tells nothing."""
    versions = {each.version for each in scorings}
    is_shared = len(versions) == 1 and len({each.system for each in scorings}) > 2
    return {
        each.scoring_id: each.system if is_shared else f"{each.system} {each.version}"
        for each in scorings
    }


def contests(rows: Iterable[Ranked], names: dict[int, str]) -> list[Contest]:
    """From the rows of `ranking` or `language_ranking`, in their order."""
    found = []
    for language, group in groupby(rows, lambda row: row["language"]):
        first, *_ = own = list(group)
        found.append(
            Contest(
                language,
                first["primary_metric"],
                [_place(row, names[row["scoring_id"]]) for row in own],
                first["language_name"],
                first["word_unit"],
                first["is_weighted"],
                first["utterances"] or 0,
                first["left_out"] or 0,
                first["interval_unit"],
                next((row["floor"] for row in own if row["floor"] is not None), None),
            )
        )
    return found


def _place(row: Ranked, name: str) -> Place:
    return Place(
        system=row["system"],
        version=row["version"],
        rate=row["rate"],
        low=row["rate_low"],
        high=row["rate_high"],
        standing=row["standing"],
        reason=reason(row),
        verdict=row["verdict"],
        difference=row["difference"],
        scoring_id=row["scoring_id"],
        name=name,
        is_covered=row["is_covered"],
    )


def reason(row: Ranked) -> str | None:
    """Why a system is not the best."""
    if row["standing"] == "best":
        return None
    if row["standing"] == "not_covered":
        if row["is_covered"]:
            return "no utterance was transcribed by every system"
        return "no output in this language" if row["language"] else "no output in some languages"
    if row["standing"] == "behind":
        return "clearly more errors than the best"
    if row["verdict"] == "within_floor":
        return (
            f"the gap is real, but less than the {percent(row['floor'])} by which people disagree"
        )
    if row["p_value"] is None:
        return f"too few {row['interval_unit']}s to tell"
    return "the gap is within noise"


def loses_fewer_elements(
    store: Store, overall: Contest, intact: dict[int, float | None]
) -> tuple[int, Difference] | None:
    """The rival that keeps most decisive elements, if it clearly keeps more than the leader."""
    known = {scoring_id: share for scoring_id, share in intact.items() if share is not None}
    if len(known) < 2:
        return None
    leader, rival = overall.rated[0].scoring_id, max(known, key=known.__getitem__)
    if rival == leader:
        return None
    rows = pairs.as_differences(pairs.element_differences(store, leader, rival))
    if not rows or rows[-1].p_value is None:
        return None
    # It was picked from among all the rivals, so the test is adjusted for their number.
    picked = replace(rows[-1], p_value=min(1, rows[-1].p_value * (len(known) - 1)))
    ((_, verdict),) = pairs.judged(store, [picked])
    return (rival, picked) if verdict == "better" else None
