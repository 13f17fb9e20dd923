"""Keep each part of the site until something that it was made from changes."""

import hashlib
import json
from collections.abc import Callable, Iterable
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from typer_app.publish.page import TEMPLATES
from typer_app.publish.source import Part, Source
from typer_app.store.catalog import Scoring

# Whatever is stored about each scoring, as a few numbers. Ids alone would not do: a store can be
# deleted and made again, and a test set gains attributes and second transcribers.
_STORED = """
    with people as (select test_set_id, sum(hash(u)) as people from base.utterances u group by all),
    labels as (select test_set_id, run_id, sum(hash(a)) as sum from base.attributes a group by all),
    gates as (select run_id, sum(hash(g)) as gates from base.gate_decisions g group by all),
    humans as (
        select test_set_id, sum(hash(r, s)) as humans
        from base.runs r inner join base.scorings s using (run_id) where is_human group by all
    )
    select scoring_id, [hash(r, s), people, gates, humans, (
        select sum(sum) from labels
        where test_set_id = r.test_set_id and coalesce(run_id = r.run_id, true)
    )]::varchar as stored
    from base.scorings s inner join base.runs r using (run_id)
    left join people using (test_set_id)
    left join gates using (run_id)
    left join humans using (test_set_id)
"""


class Cache:
    def __init__(self, folder: Path, source: Source, overrides: Path) -> None:
        self._folder, self._used = folder, set[str]()
        self._stored = {row["scoring_id"]: row["stored"] for row in source.store.rows(_STORED)}
        program = (Path(__file__).parents[1], Path(str(files("typer_app.sql"))), TEMPLATES)
        libraries = [version(name) for name in ("altair", "babel", "duckdb", "vl-convert-python")]
        settings = source.settings.model_dump_json(include={"site", "compare"})
        self._base = repr(
            [libraries, settings, [_contents(each) for each in (*program, overrides)]]
        )
        folder.mkdir(parents=True, exist_ok=True)

    def part(
        self, make: Callable[[], Part], scorings: Iterable[Scoring | None], *more: object
    ) -> Part:
        """`scorings` and `more` must hold everything that `make` reads."""
        read = [each and (each, self._stored[each.scoring_id]) for each in scorings]
        name = hashlib.sha256(repr([self._base, read, more]).encode()).hexdigest() + ".json"
        self._used.add(name)
        try:
            return Part(**json.loads((self._folder / name).read_bytes()))
        except (FileNotFoundError, ValueError):  # never made, or cut short
            part = make()
            (self._folder / name).write_text(json.dumps(vars(part)), "utf-8")
            return part

    def drop_unused(self) -> None:
        """An old part may quote someone who has since been forgotten."""
        for file in self._folder.iterdir():
            if file.name not in self._used:
                file.unlink()


def _contents(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()
