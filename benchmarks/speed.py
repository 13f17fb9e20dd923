"""Time scorecard beside its peers, whole process, and print a Markdown table.

pip install -e '.[bench]'
python benchmarks/speed.py [--utterances 200000] [--repeats 3] [--quick]
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
RULES = """[[gate.protect]]
language = "ary"
max_rate = 0.3
max_regression = 0.02
min_speakers = 10
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float


def run(*arguments: object) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) != 0:
            log.seek(0)
            sys.exit(log.read().decode())
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def scorecard(workspace: Path, *arguments: object) -> Cost:
    return run("-m", "typer_app", "-C", workspace, *arguments)


def ingest(workspace: Path, corpus: Path, version: object) -> Cost:
    identity = ["--system", "asr", "--version", version, "--test-set", "simulated"]
    return scorecard(workspace, "ingest", corpus, *identity)


def medians(repeats: int, **works: Callable[[int], Cost]) -> dict[str, Cost]:
    """The works take turns, so that a busy moment weighs on all of them."""
    rounds = [{name: work(turn) for name, work in works.items()} for turn in range(repeats)]
    return {name: sorted(costs[name] for costs in rounds)[repeats // 2] for name in works}


def report(work: str, cost: Cost, remark: str = "") -> None:
    print(f"| {work} | {cost.seconds:.2f} | {cost.megabytes:,.0f} | {remark} |", flush=True)


def main(folder: Path, utterances: int, repeats: int, quick: bool) -> None:
    def corpus(size: int, system: int) -> Path:
        # In a process of its own, since a child's peak memory starts from its parent's.
        path = folder / f"{size}-{system}.jsonl"
        run(HERE / "corpus.py", size, path, system)
        return path

    # Pip has compiled the peers, but not an editable install.
    compileall.compile_dir(HERE.parent / "typer_app", quiet=1)
    first, second = corpus(utterances, 1), corpus(utterances, 2)
    print("| Work | Seconds | Peak MB | |\n|---|--:|--:|---|")
    costs = medians(
        repeats,
        jiwer=lambda _: run(HERE / "peers.py", "jiwer", first),
        werx=lambda _: run(HERE / "peers.py", "werx", first),
        ours=lambda turn: ingest(folder / f"workspace-{turn}", first, 1),
    )
    ours = costs["ours"].seconds
    report(f"jiwer, WER and CER of {utterances:,} utterances", costs["jiwer"])
    report("werx with evaluatio, the same", costs["werx"])
    against = f"{costs['jiwer'].seconds / ours:.1f}× as fast as jiwer; "
    against += f"{ours / costs['werx'].seconds:.2f}× the time of werx"
    report("`ingest`, the same, and stored", costs["ours"], against)

    workspace = folder / "workspace-0"
    ingest(workspace, second, 2)
    (workspace / "scorecard.toml").write_text(RULES)
    for command in ("show asr@2", "compare asr@1 asr@2", "gate asr@2", "--help"):
        cost = sorted(scorecard(workspace, *command.split()) for _ in range(repeats))[repeats // 2]
        report(f"`{command.split()[0]}`", cost)
    if quick:
        return

    for version in range(3, 51):
        ingest(workspace, second, version)
    crowded = sorted(ingest(workspace, first, 51 + turn) for turn in range(repeats))[repeats // 2]
    report(
        "`ingest` into a store of 50 such runs", crowded, f"{crowded.seconds / ours:.2f}× the time"
    )
    for command in ("show asr@50", "compare asr@49 asr@50", "gate asr@50"):
        report(f"`{command.split()[0]}` in that store", scorecard(workspace, *command.split()))
    shutil.rmtree(workspace)

    large = ingest(folder / "large", corpus(10 * utterances, 1), 1)
    report(
        f"`ingest`, {10 * utterances:,} utterances", large, f"{large.seconds / ours:.1f}× the time"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--quick", action="store_true", help="skip the full store and the large run"
    )
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), **vars(parser.parse_args()))
