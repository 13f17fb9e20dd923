"""Where things live on the site. An address depends only on what it names, so it never changes."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from typer_app.report.spot_checks import SpotCheck
from typer_app.store.catalog import Scoring

HOME, ARCHIVE, GUIDE = "", "archive", "guide"
_PLAIN = re.compile(r"(?=.{1,40}$)[a-z0-9]+([.-][a-z0-9]+)*")
_TAG = r"[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2})?"
# Windows' device names, and folders that would pass for the files beside them.
_TAKEN = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*\.(md|html|svg|csv)")


def slug(name: str) -> str:
    """A plain name stays. Any other gets a digest after `--`, which no plain name holds."""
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
    return f"test-sets/{slug(name)}"


def of_language(scorecard: str, tag: str) -> str:
    """ary+fr is ary_and_fr and bm-Nkoo is bm_nkoo, which no slug can be."""
    if re.fullmatch(rf"{_TAG}(\+{_TAG}){{1,3}}|(?=.*-){_TAG}", tag):
        return f"{scorecard}/{tag.lower().replace('-', '_').replace('+', '_and_')}"
    return f"{scorecard}/{slug(tag)}"


def of_call(scorecard: str, name: str) -> str:
    """No language's tag starts with four letters and an underscore."""
    return f"{scorecard}/call_{slug(name)}"


def of_sheet(first: str, number: int) -> str:
    """One of a run of pages, counting from 0."""
    return f"{first}/{number + 1}" if number else first


def of_spot_check(check: SpotCheck) -> str:
    return f"{of_version(check.system, check.version)}/spot-check_{check.date}"


def of_run(scoring: Scoring) -> str:
    """No slug holds an underscore, so the parts cannot run together."""
    parts = [str(scoring.date), slug(scoring.test_set)]
    parts += [f"r{scoring.revision}"] * (scoring.revision > 1)
    parts += ["detected"] * (scoring.language_mode == "detected")
    if scoring.custom_vocabulary:
        parts.append(f"vocabulary-{slug(scoring.custom_vocabulary)}")
    return f"{of_version(scoring.system, scoring.version)}/{'_'.join(parts)}"


def of_scorings(scorings: Sequence[Scoring]) -> dict[int, str]:
    """A run's address stays with its first scoring, so rescoring alters no published page."""
    found, counts = {}, dict.fromkeys((each.run_id for each in scorings), 0)
    for each in sorted(scorings, key=lambda each: each.scoring_id):
        counts[each.run_id] = number = counts[each.run_id] + 1
        found[each.scoring_id] = of_run(each) + f"_scoring-{number}" * (number > 1)
    return found
