"""No shuffling of dates, order or coverage makes a page call a higher rate the lowest."""

import csv
import datetime
import random
import re
from itertools import combinations

import pytest
from rank.rank_support import ranking_markdown, said, system
from support import add_all

from typer_app import Workspace

pytestmark = pytest.mark.slow

NAMES, LANGUAGES, TRIALS = ["atlas", "boreal", "cedar", "delta"], ["en", "fr"], 6


def trial(seed):
    rng = random.Random(seed)
    hardness = {tag: [rng.choice([0, 2, 40]) for _ in range(6)] for tag in LANGUAGES}
    runs = []
    for at, name in enumerate(rng.sample(NAMES, len(NAMES))):
        skill, gaps = rng.randrange(30), rng.choice(["none", "hard ones", "a language"]) * bool(at)
        errors = {
            tag: [
                None
                if (gaps == "hard ones" and hard == 40 and number)
                or (gaps == "a language" and tag == "fr")
                else hard + skill + rng.randrange(5)
                for number, hard in enumerate(hardness[tag])
            ]
            for tag in LANGUAGES
        }
        day = datetime.date(2026, 3, 1) + datetime.timedelta(rng.randrange(25 + 40 * (seed % 2)))
        runs.append((name, errors, {"date": day, "missing": rng.choice(["skip", "skip", "empty"])}))
    return runs


@pytest.fixture(scope="module")
def shuffled(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("shuffled"))
    runs = [
        system(name, errors, test_set=f"t{seed}", **options)
        for seed in range(TRIALS)
        for name, errors, options in trial(seed)
    ]
    add_all(workspace, *runs)
    return ranking_markdown(workspace)


def shared_rates(runs):
    """Over the utterances that all were given. One that is missing and not skipped is all wrong."""
    places = [
        (tag, at)
        for tag in LANGUAGES
        for at in range(6)
        if all(e[tag][at] is not None or options["missing"] != "skip" for _, e, options in runs)
    ]
    return {
        name: sum(100 if e[tag][at] is None else e[tag][at] for tag, at in places) / len(places)
        for name, e, _ in runs
    }


@pytest.mark.parametrize("seed", range(TRIALS))
def test_the_page_ranks_by_the_true_rates_and_names_everyone(shuffled, seed):
    runs, files = trial(seed), shuffled[f"t{seed}"]
    text = said(files)
    lines = files[f"test-sets/t{seed}/rates.csv"].splitlines()[1:]
    ranked = [run for run in runs if any(f",{run[0]}," in line for line in lines)]
    days = [options["date"] for _, _, options in runs]
    largest = max(sum(0 <= (last - day).days <= 30 for day in days) for last in days)
    assert len(ranked) == largest
    assert all(abs(a[2]["date"] - b[2]["date"]).days <= 30 for a, b in combinations(ranked, 2))
    for name, _, _ in (run for run in runs if run not in ranked):
        assert re.search(rf"{name} 1 \d+\.\d% .*? days apart", text)

    rates = shared_rates([run for run in ranked if any(e is not None for e in run[1]["fr"])])
    lead = re.search(r'class="sc-lead">(.*?)</p>', files[f"test-sets/t{seed}/index.md"])[1]
    lead = re.sub(r"</?bdi>", "", lead)
    leader = re.search(r"(\w+) (has the lowest|share the lowest|comes? first|covers every)", lead)
    leader = leader or re.search(r"failed requests reverse the order of (\w+)", lead)
    assert rates[leader[1]] == min(rates.values())
    listed = csv.DictReader(files[f"test-sets/t{seed}/ranking.csv"].lstrip("\ufeff").splitlines())
    assert {r["system"]: 100 * float(r["rate"]) for r in listed if r["rate"]} == pytest.approx(
        rates
    )
    assert "lowest" not in lead or ranked == runs
