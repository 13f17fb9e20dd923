"""Who leads in each language and who is fastest, in as few groups as say it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from typer_app.store import Row
from typer_app.verdicts.rank import Contest

LeadCode = Literal["best", "too_close", "by_little", "unsettled", "only_one"]


@dataclass(frozen=True)
class Lead:
    """The systems that lead in some languages, with the kind of their lead."""

    code: LeadCode
    scoring_ids: tuple[int, ...]
    contests: list[Contest] = field(default_factory=list)

    @property
    def close_rivals(self) -> list[int] | None:
        """List the systems that tie with the leaders, unless they differ between the languages."""
        first, *others = map(_tied, self.contests)
        return first if all(set(tied) == set(first) for tied in others) else None


def leads(languages: Sequence[Contest]) -> list[Lead]:
    """Group the languages by who leads in them, with the lead in most languages first."""
    groups: dict[tuple[LeadCode, tuple[int, ...]], Lead] = {}
    for contest in languages:
        leaders = contest.standing("unsettled") or contest.standing("best")
        if leaders:
            key = _code(contest), tuple(system.scoring_id for system in leaders)
            groups.setdefault(key, Lead(*key)).contests.append(contest)
    return sorted(groups.values(), key=lambda lead: -len(lead.contests))


def _code(contest: Contest) -> LeadCode:
    if contest.is_unsettled:
        return "unsettled"
    if len(contest.rated) == 1:
        return "only_one"
    if _tied(contest):
        return "too_close"
    is_close = any(system.kind == "within_floor" for system in contest.systems)
    return "by_little" if is_close else "best"


def _tied(contest: Contest) -> list[int]:
    """List the systems whose gap may be chance. One under the human floor is real."""
    return [system.scoring_id for system in contest.systems if system.kind == "tied"]


def fastest(rows: Sequence[Row]) -> list[Row]:
    """Pick the timed systems with the lowest median real-time factor."""
    timed = [row for row in rows if row["rtf_median"] is not None]
    lowest = min((row["rtf_median"] for row in timed), default=None)
    return [row for row in timed if row["rtf_median"] == lowest]
