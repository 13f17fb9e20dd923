"""Time a bake-off from one long table to a site, in two commands.

Usage: python benchmarks/bake_off.py [TABLE]

TABLE has a `model` column, as koedesk-stt-bench's outputs do. Without it, eight simulated systems
transcribe 200 utterances in each of 12 languages, which is that benchmark's size.
"""

import random
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

TARGET_SECONDS = 90
SYSTEMS, UTTERANCES = 8, 200


def simulated(path: Path) -> Path:
    references = runpy.run_path(str(Path(__file__).with_name("site.py")))["references"](UTTERANCES)
    rng, rows = random.Random(0), []
    for number in range(SYSTEMS):
        for row in references:
            heard = [
                word[::-1] if rng.random() < 0.04 + number / 100 else word
                for word in row["reference"].split()
            ]
            latency = row["duration"] * rng.uniform(0.05, 0.5)
            own = {"model": f"system-{number}", "hypothesis": " ".join(heard), "latency": latency}
            rows.append(row | own)
    pl.DataFrame(rows).drop("speaker", "channel").write_parquet(path)
    return path


def timed(folder: str, *arguments: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "typer_app", "-C", folder, *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(sys.argv[1]) if sys.argv[1:] else simulated(Path(folder) / "simulated.parquet")
        naming = ["--column", "system=model", "--version", "1", "--test-set", "bake-off"]
        ingest = timed(folder, "ingest", str(table.absolute()), *naming)
        build = timed(folder, "build")
    total = ingest + build
    print(f"{table.name}: ingest {ingest:.1f} s, build {build:.1f} s, {total:.1f} s in all")
    if total >= TARGET_SECONDS:
        sys.exit(f"That is over the target of {TARGET_SECONDS} s.")


if __name__ == "__main__":
    main()
