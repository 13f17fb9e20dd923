"""A mistyped scoring id must not look like an empty answer."""

import re

import duckdb
import pytest
from support import add_all, run_of, speakers

from typer_app.store.schema import public_macros

OTHER_ARGUMENTS = {"edges": "[2, 5]", "wanted": "['duration']"}


def calls(stored):
    """Call each documented macro once for each of its ids, with that one unknown."""
    for name, sql in public_macros().items():
        parameters = re.search(rf"macro {name}\((.*?)\)", sql)[1].split(", ")
        ids = [parameter for parameter in parameters if re.fullmatch(r"ids|\w+_id", parameter)]
        for wrong in ids:
            unknown = f"[{stored}, 99]" if wrong == "ids" else 99
            given = OTHER_ARGUMENTS | dict.fromkeys(ids, stored) | {wrong: unknown}
            yield f"from {name}({', '.join(str(given.get(p, 'null')) for p in parameters)})"


@pytest.mark.slow
def test_every_macro_refuses_an_id_that_no_scoring_has(workspace):
    (receipt,) = add_all(workspace, run_of(speakers([1, 2, 3])))
    queries = list(calls(receipt.scoring_id))
    queries.append("select count(*) from paired_differences(99, 99) where scope = 'micro'")
    assert len(queries) > 20
    with workspace._database.reading() as store:
        for query in queries:
            with pytest.raises(duckdb.InvalidInputException, match="No scoring has the id 99"):
                store.rows(query)
