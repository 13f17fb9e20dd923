"""Eight commercial systems on FLEURS, from one table to a site, with no settings."""

import polars as pl
import pytest
from publish.site_support import text_of, words_in
from support import scorecard

pytestmark = pytest.mark.slow


def test_a_bake_off_becomes_a_site_that_ranks_all_and_quotes_nothing(public_data, tmp_path):
    outputs = public_data / "bake-off" / "outputs.parquet"
    names = ["--column", "system=model", "--version", "2026-07", "--test-set", "fleurs"]
    for command in (["ingest", outputs, *names], ["build"]):
        result = scorecard(tmp_path, *command)
        assert result.returncode == 0, result.stderr
    frame, site = pl.read_parquet(outputs), tmp_path / "site"
    ranking = text_of(site, "test-sets/fleurs")
    assert [name for name in frame["model"].unique() if name not in ranking] == []
    first = frame.group_by("language").head(3)
    quotes = [*first["id"], *first["reference"].str.head(25).str.to_lowercase()]
    assert words_in(site, quotes) == set()
