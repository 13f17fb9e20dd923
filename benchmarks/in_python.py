"""Time `score()` beside its peers in one process, and print rows of speed.py's table.

python benchmarks/in_python.py FEW.jsonl MANY.jsonl REPEATS
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial

import agwer
import peers
import polars as pl
from asr_scorecard import score
from measuring import Cost, medians, report

PAIRS = 100
REPEATS_OF_FEW = 5  # times as many, since each takes milliseconds
TARGETS_OF_MANY = {"standard": "2×", "fair": "1.5×"}


def timed(work: Callable[..., object], *arguments: object, **options: object) -> Cost:
    start, cpu_start = time.perf_counter(), time.process_time()
    work(*arguments, **options)
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    return Cost(seconds, cpu_seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3)


def with_agwer(references: list[str], hypotheses: list[str]) -> tuple[float, float]:
    sides = [list(map(peers.cleaned, side)) for side in (references, hypotheses)]
    return agwer.wer(*sides), agwer.cer(*sides)


def beside(
    name: str, peer: Callable[..., object], rows: pl.DataFrame, targets: dict, repeats: int
) -> None:
    texts = rows["reference"].to_list(), rows["hypothesis"].to_list()
    languages = rows["language"].to_list()
    ours = [partial(timed, score, *texts, language=languages, normalizer=key) for key in targets]
    theirs, *costs = medians([partial(timed, peer, *texts), *ours], repeats)
    report(f"{name}, WER and CER of {rows.height:,} utterances in Python", theirs)
    for (normalizer, target), cost in zip(targets.items(), costs, strict=True):
        result = f"{theirs.seconds / cost.seconds:.2f}× as fast"
        report(f"… `score()` under `{normalizer}`", cost, result, target)


def main(few_path: str, many_path: str, repeats: str) -> None:
    few, many = pl.read_ndjson(few_path), pl.read_ndjson(many_path)
    targets = dict.fromkeys(TARGETS_OF_MANY, "2×")
    beside("jiwer", peers.with_jiwer, few, targets, REPEATS_OF_FEW * int(repeats))
    pairs = few.select("reference", "hypothesis").head(PAIRS).rows()
    costs = sorted(timed(score, *pair, language="en") for pair in pairs)
    middle = costs[len(costs) // 2]
    report("`score()`, one pair", middle, f"{1000 * middle.seconds:.1f} ms", "2 ms")
    beside("agwer", with_agwer, many, TARGETS_OF_MANY, int(repeats))


if __name__ == "__main__":
    main(*sys.argv[1:])
