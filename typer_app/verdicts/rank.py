"""Who is best, tied, behind or absent in each row of a ranking, and why."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from typer_app.store import Store
from typer_app.store.catalog import Scoring
from typer_app.store.queries import compare
from typer_app.store.queries.compare import Difference, Verdict
from typer_app.store.queries.rank import Ranked, Standing
from typer_app.wording import VERDICT_LABELS, Metric, percent

ReasonCode = Literal[
    "no_shared_utterance", "no_output", "lacks_languages", "order_reversed", "lead_unsettled",
    "clear", "clear_but_uneven", "under_floor", "too_few", "clear_only_alone", "adjusted", "noise",
]  # fmt: skip
_REASONS: dict[ReasonCode, str] = {
    "no_shared_utterance": "no utterance was transcribed by every system",
    "no_output": "no output in this language",
    "lacks_languages": "no output in some languages",
    "order_reversed": "failed requests reverse the order: {kept} against {leader_kept} where both "
    "transcribed",
    "lead_unsettled": "the lowest rate only when failed requests count as errors",
    "clear": "clearly more errors than the best",
    "clear_but_uneven": "the direction is clear, but a few {unit}s make the size uncertain",
    "under_floor": "the gap is real, but less than the {floor} by which people disagree",
    "too_few": "too few {unit}s to tell",
    "clear_only_alone": "compared alone the two differ, but among all these systems the gap may "
    "be chance",
    "adjusted": "within noise, allowing for the number of systems and languages tested",
    "noise": "the gap is within noise",
}


@dataclass(frozen=True)
class RankedSystem:
    """One system in one row. The difference and the verdict are against the row's best."""

    system: str
    version: str
    rate: float | None
    low: float | None
    high: float | None
    standing: Standing
    reason: str | None
    reason_code: ReasonCode | None
    verdict: Verdict | None
    difference: float | None
    # Where it or the leader has failed requests: their rates on what both transcribed.
    rate_where_transcribed: float | None
    leader_where_transcribed: float | None
    scoring_id: int = field(repr=False)
    name: str = field(repr=False)
    is_covered: bool = field(repr=False)

    @property
    def kind(self) -> str:
        """Give the standing, with a real gap under the floor told apart from a tie."""
        return "within_floor" if self.reason_code == "under_floor" else self.standing

    @property
    def label(self) -> str:
        return standing_label(self.standing, self.verdict)


def standing_label(standing: Standing, verdict: Verdict | None) -> str:
    """Put a standing in words. A real gap is never called a tie, however small it is."""
    if standing == "tied" and verdict == "within_floor":
        return VERDICT_LABELS[verdict]
    return standing.replace("_", " ")


@dataclass(frozen=True)
class Contest:
    """One language or, without one, all of them."""

    language: str | None = None
    metric: str = "wer"
    systems: list[RankedSystem] = field(default_factory=list)  # the lowest rate first
    language_name: str | None = None
    word_unit: str | None = None
    is_weighted: bool = False
    utterances: int = 0  # those that every covering system was given
    left_out: int = 0  # those that some of them skipped
    interval_unit: str | None = None
    floor: float | None = None

    def standing(self, *standings: Standing) -> list[RankedSystem]:
        return [each for each in self.systems if each.standing in standings]

    @property
    def rated(self) -> list[RankedSystem]:
        return self.standing("best", "tied", "behind", "unsettled")

    @property
    def is_unsettled(self) -> bool:
        """Tell whether failed requests decide who comes first, so that nobody is the best."""
        return bool(self.standing("unsettled"))

    @property
    def named_metric(self) -> Metric:
        return Metric.of(self.metric, self.word_unit)

    @property
    def label(self) -> str:
        label = self.named_metric.label
        return f"Weighted {label}" if self.is_weighted else label

    def of(self, scoring_id: int) -> RankedSystem:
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


def _place(row: Ranked, name: str) -> RankedSystem:
    code = _reason_code(row)
    return RankedSystem(
        system=row["system"],
        version=row["version"],
        rate=row["rate"],
        low=row["rate_low"],
        high=row["rate_high"],
        standing=row["standing"],
        reason=_reason(code, row) if code else None,
        reason_code=code,
        verdict=row["verdict"],
        difference=row["difference"],
        rate_where_transcribed=row["rate_where_transcribed"],
        leader_where_transcribed=row["leader_where_transcribed"],
        scoring_id=row["scoring_id"],
        name=name,
        is_covered=row["is_covered"],
    )


def _reason_code(row: Ranked) -> ReasonCode | None:
    """Say why a system is not the best, above all where its interval seems to say otherwise."""
    holds_zero = (row["low"] or 0) <= 0 <= (row["high"] or 0)
    match row["standing"]:
        case "best":
            return None
        case "not_covered" if row["is_covered"]:
            return "no_shared_utterance"
        case "not_covered":
            return "no_output" if row["language"] else "lacks_languages"
        case "unsettled":
            return "order_reversed" if row["verdict"] == "unsettled" else "lead_unsettled"
        case "behind":
            return "clear_but_uneven" if holds_zero else "clear"
    if row["verdict"] == "within_floor":
        return "under_floor"
    if row["pair_verdict"] in ("better", "worse", "within_floor"):
        return "clear_only_alone"
    if row["low"] is None:
        return "too_few"
    return "noise" if holds_zero else "adjusted"


def _reason(code: ReasonCode, row: Ranked) -> str:
    return _REASONS[code].format(
        unit=row["interval_unit"],
        floor=percent(row["floor"]),
        kept=percent(row["rate_where_transcribed"]),
        leader_kept=percent(row["leader_where_transcribed"]),
    )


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
    rows = compare.as_differences(compare.element_differences(store, leader, rival))
    if not rows or rows[-1].verdict != "better" or rows[-1].p_value is None:
        return None
    # It was picked from among all the rivals, so the test is adjusted for their number.
    picked = replace(rows[-1], p_value=min(1, rows[-1].p_value * (len(known) - 1)))
    ((_, verdict),) = compare.judged(store, [picked])
    return (rival, picked) if verdict == "better" else None
