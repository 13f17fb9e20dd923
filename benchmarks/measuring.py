"""Time whole processes, and print the rows of a Markdown table."""

import argparse
import compileall
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).parent
HEADER = "| Work | Seconds | CPU seconds | Peak MB | Result | Target |\n|---|--:|--:|--:|---|---|"


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def against(self, other: "Cost") -> str:
        time, memory = self.seconds / other.seconds, self.megabytes / other.megabytes
        return f"{time:.2f}× the time, {memory:.1f}× the memory"


def run(*arguments: object, status: int = 0) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=log, stderr=log)
        _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(ended) != status:
            log.seek(0)
            sys.exit(f"Expected status {status} from {arguments}:\n{log.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def scorecard(workspace: Path, *arguments: object, status: int = 0) -> Cost:
    return run("-m", "typer_app", "-C", workspace, *arguments, status=status)


def ingest(workspace: Path, *arguments: object, version: object = 1, status: int = 0) -> Cost:
    identity = ["--system", "asr", "--version", version, "--test-set", "simulated"]
    return scorecard(workspace, "ingest", *arguments, *identity, status=status)


def report(work: str, cost: Cost, result: str = "", target: str = "") -> None:
    figures = f"{cost.seconds:#.3g} | {cost.cpu_seconds:#.3g} | {cost.megabytes:,.0f}"
    print(f"| {work} | {figures} | {result} | {target} |", flush=True)


@dataclass(frozen=True)
class Bench:
    """A scratch folder, and how much to measure in it."""

    folder: Path
    utterances: int
    repeats: int
    data: Path | None = None
    _numbers: "itertools.count[int]" = field(default_factory=itertools.count)

    def made(self, kind: str, *parameters: int) -> Path:
        """An input, made in a process of its own: a child's peak memory starts at its parent's."""
        path = self.folder / "-".join(map(str, [kind, *parameters]))
        if not path.exists():
            path.mkdir()
            run(HERE / "inputs.py", kind, path, *parameters)
        return path

    def corpus(self, system: int = 1, utterances: int | None = None) -> Path:
        return self.made("plain", utterances or self.utterances, system) / "run.jsonl"

    def once(self) -> "Bench":
        return replace(self, repeats=1)

    def workspace(self, settings: str = "") -> Path:
        folder = self.folder / f"workspace-{next(self._numbers)}"
        folder.mkdir()
        (folder / "scorecard.toml").write_text(settings, "utf-8")
        return folder

    def first_ingest(
        self, *arguments: object, settings: str = "", status: int = 0
    ) -> Callable[[], Cost]:
        return lambda: ingest(self.workspace(settings), *arguments, status=status)

    def medians(self, *works: Callable[[], Cost]) -> list[Cost]:
        return medians(works, self.repeats)


def medians(works: Sequence[Callable[[], Cost]], repeats: int) -> list[Cost]:
    """The works take turns, so that a busy moment weighs on all of them."""
    rounds = [[work() for work in works] for _ in range(repeats)]
    return [sorted(costs)[repeats // 2] for costs in zip(*rounds, strict=True)]


Part = Callable[[Bench], None]


def main(description: str, usual: Sequence[Part], others: Sequence[Part] = ()) -> None:
    """Run the parts that the command line names, or else the usual ones."""
    parts = {part.__name__: part for part in (*usual, *others)}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", help=f"only these, of: {', '.join(parts)}")
    parser.add_argument("--utterances", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--data", type=Path, help="a folder of public data, for targets.py")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - set(parts):
        parser.error(f"there is no part called {min(unknown)}")
    # Pip has compiled the peers, but not an editable install.
    compileall.compile_dir(HERE.parent / "typer_app", quiet=1)
    print(HEADER, flush=True)
    for part in [parts[name] for name in chosen.parts] or usual:
        with tempfile.TemporaryDirectory() as scratch:
            data = chosen.data and chosen.data.resolve()
            part(Bench(Path(scratch), chosen.utterances, chosen.repeats, data))
