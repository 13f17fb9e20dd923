"""Where things live on the site. An address depends only on what it names, so it never changes."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from typer_app.report.spot_checks import SpotCheck
from typer_app.store.catalog import Scoring

HOME, ARCHIVE, GUIDE, RANKINGS = "", "archive", "guide", "test-sets"
_PLAIN = re.compile(r"(?=.{1,40}$)[a-z0-9]+([.-][a-z0-9]+)*")
_TAG = r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?"
# Windows' device names, and folders that would pass for the files beside them.
_TAKEN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(md|html|svg|csv)")


def slug(name: str) -> str:
    """Make a name fit for an address.

    A plain name stays. Any other gets a digest after `--`, which no plain name holds.
    """
    if _PLAIN.fullmatch(name) and not _TAKEN.fullmatch(name):
        return name
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    readable = re.sub(r"[^a-z0-9]+", "-", letters)[:30].strip("-") or "x"
    return f"{readable}--{hashlib.sha256(name.encode()).hexdigest()[:10]}"


def of_system(system: str) -> str:
    return f"systems/{slug(system)}"


def of_version(system: str, version: str) -> str:
    return f"{of_system(system)}/{slug(version)}"


def of_test_set(name: str) -> str:
    return f"{RANKINGS}/{slug(name)}"


def of_language(scorecard: str, tag: str) -> str:
    """Give a language's address: ary+fr is ary_and_fr and bm-Nkoo is bm_nkoo, unlike any slug."""
    if re.fullmatch(rf"{_TAG}(\+{_TAG}){{1,3}}|(?=.*-){_TAG}", tag):
        return f"{scorecard}/{tag.lower().replace('-', '_').replace('+', '_and_')}"
    return f"{scorecard}/{slug(tag)}"


def of_call(scorecard: str, name: str) -> str:
    """Give a call's address. No language's tag starts with four letters and an underscore."""
    return f"{scorecard}/call_{slug(name)}"


def of_sheet(first: str, number: int) -> str:
    """Give the address of one page of a long list, counting from 0."""
    return f"{first}/{number + 1}" if number else first


def of_spot_check(check: SpotCheck) -> str:
    return f"{of_version(check.system, check.version)}/spot-check_{check.date}"


def of_run(scoring: Scoring) -> str:
    """Give a run's address. No slug holds an underscore, so its parts cannot run together."""
    parts = [str(scoring.date), slug(scoring.test_set)]
    if scoring.revision > 1:
        parts.append(f"r{scoring.revision}")
    if scoring.language_mode == "detected":
        parts.append("detected")
    if scoring.custom_vocabulary:
        parts.append(f"vocabulary-{slug(scoring.custom_vocabulary)}")
    return f"{of_version(scoring.system, scoring.version)}/{'_'.join(parts)}"


def of_scorings(scorings: Sequence[Scoring]) -> dict[int, str]:
    """Give each scoring's address. A run's first keeps the run's, so rescoring moves no page."""
    addresses, scorings_of_run = {}, Counter[int]()
    for scoring in sorted(scorings, key=lambda scoring: scoring.scoring_id):
        scorings_of_run[scoring.run_id] += 1
        number = scorings_of_run[scoring.run_id]
        ending = f"_scoring-{number}" if number > 1 else ""
        addresses[scoring.scoring_id] = of_run(scoring) + ending
    return addresses
