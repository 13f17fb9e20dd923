"""Time `scorecard build` on a simulated store: from nothing, then after one more ingest.

Usage: python benchmarks/site.py [--versions 50] [--utterances 200] [--folder DIR]

The targets are 60 and 15 seconds as it is, and 25 seconds for the second build with
--versions 200 --utterances 60.
"""

import argparse
import datetime
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from typer_app import Workspace

LATIN = "abcdefgiklmnoprstuv"
ALPHABETS = dict.fromkeys(["en", "fr", "es", "de", "pt", "it", "sw", "bm"], LATIN) | {
    "ru": "абвгдежзиклмнопрстуя",
    "ary": "ابتجحدرسشعفقكلمنهوي",
    "hi": "कगचजतदनपबमयरलवसह",
    "nqo": "ߊߋߌߍߎߏߐߓߕߘߛߝߞߟߡߣ",
}
SPEAKERS = 20  # a language


def references(utterances: int) -> list[dict]:
    rng, rows = random.Random(0), []
    for language, letters in ALPHABETS.items():
        words = ["".join(rng.choices(letters, k=rng.randint(2, 8))) for _ in range(2000)]
        words += [str(number) for number in range(40)]
        rows += [
            {
                "id": f"{language}-{number}",
                "language": language,
                "speaker": f"{language}-speaker-{number % SPEAKERS}",
                "duration": round(rng.uniform(1, 18), 1),
                "channel": rng.choice(["mobile", "landline"]),
                "reference": " ".join(rng.choices(words, k=rng.randint(5, 25))),
            }
            for number in range(utterances)
        ]
    return rows


def ingest(workspace: Workspace, rows: list[dict], version: int) -> None:
    rng = random.Random(version)

    def misheard(word: str) -> str:
        return (
            rng.choice([word[::-1], word[1:], "", f"{word} {word}"])
            if rng.random() < 0.12
            else word
        )

    hypotheses = [" ".join(map(misheard, row["reference"].split())) for row in rows]
    workspace.ingest(
        pl.DataFrame(rows).with_columns(hypothesis=pl.Series(hypotheses)),
        system="simulated",
        version=f"{version}.0",
        test_set="twelve-languages",
        date=datetime.date(2025, 1, 1) + datetime.timedelta(weeks=version),
        notice="Simulated data.",
    )


def timed_build(folder: Path, what: str) -> None:
    start, before = time.perf_counter(), os.times()
    command = [Path(sys.executable).with_name("scorecard"), "-C", folder, "build"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds, after = time.perf_counter() - start, os.times()
    busy = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    pages = [page.stat().st_size for page in (folder / "site").rglob("*.html")]
    print(
        f"{what}: {seconds:.1f} s ({busy:.0f} s of CPU), "
        f"{len(pages)} pages, the largest {max(pages) // 1000} kB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=50)
    parser.add_argument("--utterances", type=int, default=200, help="in each language")
    parser.add_argument("--folder", type=Path, help="a new folder in which to keep the workspace")
    arguments = parser.parse_args()
    folder = arguments.folder or Path(tempfile.mkdtemp())
    workspace, rows = Workspace(folder), references(arguments.utterances)
    # Quoting is the slower case.
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "scorecard.toml").write_text('[site]\ntranscripts = "examples"\n')
    for version in range(1, arguments.versions + 1):
        ingest(workspace, rows, version)
    timed_build(folder, f"{arguments.versions} versions of {len(rows):,} utterances")
    ingest(workspace, rows, arguments.versions + 1)
    timed_build(folder, "after one more ingest")
    if not arguments.folder:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
