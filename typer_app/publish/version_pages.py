"""Each version's pages, made in threads: its scorecards, its own page and its spot checks."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache as once
from functools import partial
from itertools import takewhile
from math import ceil
from threading import Event

from markupsafe import Markup

from typer_app.publish import addresses, listing
from typer_app.publish.cache import Cache
from typer_app.publish.context import CachedPages, Source
from typer_app.publish.page import Page
from typer_app.publish.scorecard_pages import ScorecardPages
from typer_app.report import run_labels
from typer_app.report.spot_checks import SpotCheck
from typer_app.store import precomputed
from typer_app.store.catalog import Scoring
from typer_app.verdicts.overtaken import current
from typer_app.verdicts.trends import trend

# One thread renders templates while the others wait for DuckDB and the chart renderer.
_THREADS = 3
# A thread precomputes the totals of a whole share at once, and the text one batch at a time.
_MOST_IN_A_SHARE, _MOST_IN_A_BATCH, _FEWEST_TO_PRECOMPUTE = 64, 8, 3  # scorings


@dataclass(frozen=True)
class _Version:
    name: tuple[str, str]
    scorings: list[Scoring]  # other normalizers, modes and dates all show on each scorecard
    dated_baselines: list[Scoring | None]
    leading: Scoring | None  # None if it has only spot checks
    baseline: Scoring | None

    @property
    def reads(self) -> set[int]:
        """Give the ids of the scorings that its pages read."""
        everything = (*self.scorings, *self.dated_baselines, self.baseline)
        return {scoring.scoring_id for scoring in everything if scoring}


def parts(source: Source, cache: Cache, notes: dict[str, Markup]) -> Iterator[CachedPages]:
    """Make each version's pages. `notes` are by system@version."""
    versions = list(_versions(source))
    # Every thread gets as many shares, so that none works alone at the end.
    shares = _split(versions, _THREADS * ceil(_size(versions) / (_THREADS * _MOST_IN_A_SHARE)))
    stop = Event()

    def made(share: Sequence[_Version]) -> list[CachedPages]:
        with closing(_share(source, cache, notes, share)) as pages:
            return list(takewhile(lambda _: not stop.is_set(), pages))

    with precomputed.shared_between_threads(source.store), ThreadPoolExecutor(_THREADS) as pool:
        try:
            for of_share in pool.map(made, shares):
                yield from of_share
        finally:
            stop.set()  # so that Ctrl-C does not wait for whole shares
            pool.shutdown(cancel_futures=True)


def _size(versions: Sequence[_Version]) -> int:
    return sum(max(len(version.scorings), 1) for version in versions)


def _split(versions: Sequence[_Version], most_pieces: int) -> list[Sequence[_Version]]:
    size = ceil(len(versions) / most_pieces) if versions else 1
    return [versions[start : start + size] for start in range(0, len(versions), size)]


def _versions(source: Source) -> Iterator[_Version]:
    leaders: dict[tuple[str, str], Scoring | None] = {
        (check.system, check.version): None for check in source.spot_checks
    }
    for system in source.systems:
        leaders |= {
            (system, point.scoring.version): point.scoring
            for point in trend(source.scorings, system)
        }
    for name, leading in leaders.items():
        scorings = [
            scoring for scoring in source.scorings if (scoring.system, scoring.version) == name
        ]
        dated = [source.baselines.dated(scoring) for scoring in scorings]
        yield _Version(name, scorings, dated, leading, leading and source.baselines.of(leading))


def _share(
    source: Source, cache: Cache, notes: dict[str, Markup], versions: Sequence[_Version]
) -> Generator[CachedPages, None, None]:
    """Make one thread's share of the pages, on a cursor of its own."""
    done = 0
    with precomputed.own_cursor(source.store) as store:
        in_thread = replace(source, store=store)

        # Both precompute at the first page that is not cached, as those after it seldom are.
        @once
        def prepare_share() -> None:
            if scoring_ids := _worth_precomputing(versions[done:]):
                precomputed.precompute_totals(store, scoring_ids)

        @once
        def prepare_batch(end: int) -> None:
            prepare_share()
            if not source.is_private:
                precomputed.forget_texts(store)
                if scoring_ids := _worth_precomputing(versions[done:end]):
                    precomputed.precompute_texts(store, scoring_ids)

        for batch in _split(versions, ceil(_size(versions) / _MOST_IN_A_BATCH)):
            prepare = partial(prepare_batch, done + len(batch))
            for version in batch:
                note = notes.get("@".join(version.name))
                yield from _version(in_thread, cache, version, note, prepare)
                done += 1


def _worth_precomputing(versions: Sequence[_Version]) -> set[int]:
    """Give the ids of the scorings that these versions read, unless they are too few."""
    if sum(len(version.scorings) for version in versions) < _FEWEST_TO_PRECOMPUTE:
        return set()
    return set().union(*(version.reads for version in versions))


def _version(
    source: Source,
    cache: Cache,
    version: _Version,
    note: Markup | None,
    prepare: Callable[[], None],
) -> Iterator[CachedPages]:
    scorings, leading = version.scorings, version.leading
    checks = [
        check for check in source.spot_checks if (check.system, check.version) == version.name
    ]

    @once
    def pages(at: int) -> ScorecardPages:
        prepare()
        return ScorecardPages(source, scorings[at])

    def dated(at: int) -> CachedPages:
        return pages(at).dated()

    state = listing.state(source, scorings)
    for at, scoring in enumerate(scorings):
        read = [version.dated_baselines[at], *scorings]
        part = cache.part(partial(dated, at), read, at, state)
        source.summaries[scoring.scoring_id] = part.summary
        yield part
    more = {"note": note, **listing.lists(source, current(scorings), checks)}
    if leading is None:
        page = Page(
            addresses.of_version(*version.name),
            run_labels.version_name(*version.name),
            is_searched=True,
        )
        yield CachedPages(page.render(source, "unmeasured.html", **more))
    else:
        read, at = [leading, version.baseline, *scorings], scorings.index(leading)
        besides = (
            state,
            source.gate_statuses.in_use(leading.system),
            source.settings.weights,
            "version",
        )
        yield cache.part(lambda: pages(at).version(**more), read, checks, note, *besides)
    yield from (_spot_check(source, check) for check in checks)


def _spot_check(source: Source, check: SpotCheck) -> CachedPages:
    title = run_labels.spot_check_title(check)
    page = Page(addresses.of_spot_check(check), title, check.notice, is_searched=True)
    files = page.render(source, "spot_check.html", check=check)
    return CachedPages(files)
