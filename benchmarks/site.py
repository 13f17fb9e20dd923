"""Time `scorecard build` on a simulated store: from nothing, then after one more ingest.

Usage: python benchmarks/site.py [--versions 50] [--utterances 200] [--folder DIR]
       python benchmarks/site.py --conversations [--systems 42] [--folder DIR]

The targets are 60 and 15 seconds as it is, and 25 seconds for the second build with
--versions 200 --utterances 60.

With --conversations it stores many systems' transcripts of 55 long conversations, each under four
normalizers, and builds from nothing twice: quoting no transcript, and quoting examples.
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
from typer_app.publish import GENERATED

LATIN = "abcdefgiklmnoprstuv"
ALPHABETS = dict.fromkeys(["en", "fr", "es", "de", "pt", "it", "sw", "bm"], LATIN) | {
    "ru": "абвгдежзиклмнопрстуя",
    "ary": "ابتجحدرسشعفقكلمنهوي",
    "hi": "कगचजतदनपबमयरलवसह",
    "nqo": "ߊߋߌߍߎߏߐߓߕߘߛߝߞߟߡߣ",
}
SPEAKERS = 20  # a language
CONVERSATIONS, CONVERSATION_WORDS = 55, 1500
OTHER_NORMALIZERS = ("lenient", "none", "whisper-english")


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


def conversations() -> list[dict]:
    """Simulate English calls. As in speech, a few words are common and most are rare."""
    rng = random.Random(0)
    words = ["".join(rng.choices(LATIN, k=rng.randint(2, 8))) for _ in range(4000)]
    words[50:60] = ["one", "two", "three", "five", "ten", "twenty", "um", "uh", "okay", "don't"]
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def sentence() -> str:
        return " ".join(rng.choices(words, weights, k=10)).capitalize() + "."

    return [
        {
            "id": f"call-{number}",
            "language": "en",
            "reference": " ".join(sentence() for _ in range(CONVERSATION_WORDS // 10)),
        }
        for number in range(CONVERSATIONS)
    ]


def transcribed(rows: list[dict], seed: int) -> pl.DataFrame:
    """Give each reference a hypothesis in which about 12% of the words are wrong."""
    rng = random.Random(seed)

    def misheard(word: str) -> str:
        return (
            rng.choice([word[::-1], word[1:], "", f"{word} {word}"])
            if rng.random() < 0.12
            else word
        )

    hypotheses = [" ".join(map(misheard, row["reference"].split())) for row in rows]
    return pl.DataFrame(rows).with_columns(hypothesis=pl.Series(hypotheses))


def ingest(workspace: Workspace, rows: list[dict], version: int) -> None:
    workspace.ingest(
        transcribed(rows, version),
        system="simulated",
        version=f"{version}.0",
        test_set="twelve-languages",
        date=datetime.date(2025, 1, 1) + datetime.timedelta(weeks=version),
        notice="Simulated data.",
    )


def timed_build(folder: Path, what: str, transcripts: str = "examples") -> None:
    start, before = time.perf_counter(), os.times()
    command = [Path(sys.executable).with_name("scorecard"), "-C", folder, "build"]
    command += ["--transcripts", transcripts]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds, after = time.perf_counter() - start, os.times()
    busy = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    pages = [page.stat().st_size for page in (folder / "site").rglob("*.html")]
    size = sum(file.stat().st_size for file in (folder / "site").rglob("*") if file.is_file())
    print(
        f"{what}: {seconds:.1f} s ({busy:.0f} s of CPU), "
        f"{len(pages)} pages, the largest {max(pages) // 1000} kB, {size / 1e6:.0f} MB in all"
    )


def many_versions(folder: Path, versions: int, utterances: int) -> None:
    workspace, rows = Workspace(folder), references(utterances)
    for version in range(1, versions + 1):
        ingest(workspace, rows, version)
    timed_build(folder, f"{versions} versions of {len(rows):,} utterances")
    ingest(workspace, rows, versions + 1)
    timed_build(folder, "after one more ingest")


def many_systems(folder: Path, systems: int) -> None:
    workspace, rows = Workspace(folder), conversations()
    for number in range(1, systems + 1):
        workspace.ingest(
            transcribed(rows, number),
            system=f"simulated-{number}",
            version="1",
            test_set="conversations",
            date=datetime.date(2025, 1, 1),
            notice="Simulated data.",
        )
        for normalizer in OTHER_NORMALIZERS:
            workspace.rescore(f"simulated-{number}@1", normalizer=normalizer)
    for transcripts in ("none", "examples"):
        shutil.rmtree(folder / GENERATED, ignore_errors=True)  # with the cache of pages
        what = f"{systems} systems under four normalizers, transcripts = {transcripts}"
        timed_build(folder, what, transcripts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=50)
    parser.add_argument("--utterances", type=int, default=200, help="in each language")
    parser.add_argument("--conversations", action="store_true", help="many systems, long texts")
    parser.add_argument("--systems", type=int, default=42, help="with --conversations")
    parser.add_argument("--folder", type=Path, help="a new folder in which to keep the workspace")
    arguments = parser.parse_args()
    folder = arguments.folder or Path(tempfile.mkdtemp())
    folder.mkdir(parents=True, exist_ok=True)
    if arguments.conversations:
        many_systems(folder, arguments.systems)
    else:
        many_versions(folder, arguments.versions, arguments.utterances)
    if not arguments.folder:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
