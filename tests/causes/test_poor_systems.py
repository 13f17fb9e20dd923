"""No reference is suspect in a language in which every system is poor."""

import polars as pl

from typer_app import Workspace


def test_only_the_language_with_a_good_system_has_suspects(tmp_path):
    words = ["red", "green", "blue", "black", "white", "brown", "pink", "grey", "gold", "cyan"]
    # All systems share the errors: one word in ten in English, and two in French.
    rows = [
        {"id": f"{tag}{at}", "language": tag, "reference": " ".join(words)}
        | {"hypothesis": " ".join(["wrong"] * errors + words[errors:])}
        for tag, errors in (("en", 1), ("fr", 2))
        for at in range(20)
    ]
    workspace = Workspace(tmp_path)
    for system in "abc":
        workspace.ingest(pl.DataFrame(rows), system=system, version="1", test_set="calls")
    assert workspace.sql("select language from suspect_references").rows() == [("en",)] * 20
    review = workspace.review(test_set="calls", output=tmp_path / "sheet.csv")
    assert (review.suspects, review.left_out) == (20, ["fr"])
