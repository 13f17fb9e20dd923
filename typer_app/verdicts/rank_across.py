"""How each version stands on every test set where it is ranked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from typer_app.store import Row
from typer_app.store.queries.rank import Standing
from typer_app.verdicts.records import record_from


@dataclass(frozen=True)
class RankedVersion:
    """One version, with its overall rate on each test set where it is ranked."""

    system: str
    version: str
    name: str  # what this ranking calls it
    average: float | None  # the plain mean, if it has a rate on all of them
    rows: dict[str, Row]  # of the macro ranking_across, by test set

    @property
    def rates(self) -> dict[str, float | None]:
        return {test_set: row["rate"] for test_set, row in self.rows.items()}

    @property
    def standings(self) -> dict[str, Standing]:
        return {test_set: row["standing"] for test_set, row in self.rows.items()}

    @property
    def behind_on(self) -> list[str]:
        """List the test sets on which it is clearly behind."""
        return [test_set for test_set, row in self.rows.items() if row["standing"] == "behind"]


def ranked_versions(rows: Iterable[Row], names: dict[int, str]) -> list[RankedVersion]:
    """Gather the rows of `ranking_across` by version, and keep their order."""
    by_version: dict[tuple[str, str], dict[str, Row]] = defaultdict(dict)
    for row in rows:
        by_version[row["system"], row["version"]][row["test_set"]] = row
    versions = []
    for by_test_set in by_version.values():
        first = next(iter(by_test_set.values()))
        name = names[first["scoring_id"]]
        versions.append(record_from(RankedVersion, first, name=name, rows=by_test_set))
    return versions


def unsettled_test_sets(averaged: Sequence[RankedVersion]) -> list[str]:
    """List the test sets where failed requests decide the order of versions with an average."""
    return [
        test_set
        for test_set in averaged[0].rows
        if sum(version.rows[test_set]["standing"] == "unsettled" for version in averaged) > 1
    ]
