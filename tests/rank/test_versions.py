"""Ranking the versions of one system, such as the checkpoints of a training run."""

import pytest
from support import add_all, run_of, speakers

from typer_app import ScorecardError, Workspace
from typer_app.settings import CompareSettings
from typer_app.store import catalog
from typer_app.verdicts.entrants import entrants


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("trained"))
    errors = {("ft", "500"): 30, ("ft", "1000"): 10, ("ft", "1500"): 20, ("ft[2]", "1"): 40}
    runs = (
        run_of(speakers([n] * 4), version, system=name) for (name, version), n in errors.items()
    )
    add_all(workspace, *runs)
    return workspace


def chosen(workspace, *runs):
    with workspace._database.reading() as store:
        (only,) = entrants(catalog.scorings(store), CompareSettings(), runs=runs)
    return [scoring.run for scoring in only.ranked], list(only.other_versions)


@pytest.mark.parametrize(
    ("runs", "ranked", "others"),
    [
        (["ft@*"], ["ft@1000", "ft@1500", "ft@500"], []),
        (["ft@1*", "ft[2]@*"], ["ft@1000", "ft@1500", "ft[2]@1"], []),
        (["ft*"], ["ft@1500", "ft[2]@1"], []),
        (["ft"], ["ft@1500"], ["500", "1000"]),
        (["ft@500"], ["ft@500"], []),
    ],
)
def test_a_star_stands_for_any_text(trained, runs, ranked, others):
    assert chosen(trained, *runs) == (ranked, others)


def test_a_pattern_that_fits_nothing_is_refused(trained):
    with pytest.raises(ScorecardError, match="No stored run fits 'base@"):
        chosen(trained, "ft@*", "base@*")


def test_the_ranking_of_one_latest_version_gives_the_command_for_all(trained):
    assert any("rank 'ft@*'" in note for note in trained.rank("ft").test_sets[0].notes)
