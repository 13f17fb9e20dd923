"""Time each way into scorecard against its target, as ratios within one run.

pip install -e '.[bench]'
python benchmarks/targets.py [PART ...] [--utterances 200000] [--repeats 3] [--data FOLDER]

FOLDER may hold public data: `medical/` (references/ and systems/NAME/, from medical-STT-eval) and
`earnings21/` (references/ and google/). Without it, the conversations are simulated.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from measuring import HERE, Bench, main, report, run, scorecard

ENGLISH = ("--language", "en")
VARIANTS = """[scoring]
normalizer = "house"

[normalizers.house]
extends = "fair"
variants = [["ok", "okay"], ["gonna", "going to"], ["alright", "all right"]]
repetitions = "{}"
"""
# Each collection's hypotheses, and the words in its references.
PUBLIC = {"medical": ("systems/openai-whisper-1", 81_000), "earnings21": ("google", 97_000)}


def python(bench: Bench) -> None:
    few = bench.made("numbers", 600) / "plain.jsonl"
    arguments = [HERE / "in_python.py", few, bench.corpus(), bench.repeats]
    subprocess.run([sys.executable, *map(str, arguments)], check=True)


def ingest(bench: Bench) -> None:
    werx, standard, fair = bench.medians(
        partial(run, HERE / "peers.py", "werx", bench.corpus()),
        *(bench.first_ingest(bench.corpus(), "--normalizer", key) for key in ("standard", "fair")),
    )
    report(f"werx with evaluatio, WER and CER of {bench.utterances:,} utterances", werx)
    report("… `ingest` under `standard`", standard, standard.against(werx), "0.8×")
    report("… `ingest` under `fair`", fair, fair.against(werx))


def call(bench: Bench) -> None:
    words = bench.utterances // 4
    kinds = {"inaudible": "one `[inaudible]`", "alternatives": "one group of alternatives"}
    _beside_plain(bench, bench.made("call", words), f"one call of {words:,} words", kinds)


def longest_call(bench: Bench) -> None:
    words = bench.utterances
    folder, once = bench.made("call", words), bench.once()
    _beside_plain(once, folder, f"one call of {words:,} words", {"inaudible": "one `[inaudible]`"})


def numbers(bench: Bench) -> None:
    rows = bench.utterances // 10
    kinds = {
        "words": "a number in words in each",
        "figures": "those numbers in figures in the hypothesis",
    }
    _beside_plain(bench, bench.made("numbers", rows), f"{rows:,} English rows", kinds)


def _beside_plain(bench: Bench, folder: Path, work: str, kinds: dict[str, str]) -> None:
    plain, *costs = bench.medians(
        *(bench.first_ingest(folder / f"{kind}.jsonl", *ENGLISH) for kind in ("plain", *kinds))
    )
    report(f"`ingest`, {work}", plain)
    for label, cost in zip(kinds.values(), costs, strict=True):
        report(f"… with {label}", cost, cost.against(plain), "2×")


def _conversations(bench: Bench) -> dict[str, tuple[tuple[object, ...], int]]:
    """Give the arguments that ingest each set of whole conversations, and its words."""
    if not bench.data:
        words = bench.utterances * 2 // 5
        return {"simulated": ((bench.made("conversations", words) / "whole.jsonl",), words)}
    return {
        name: ((bench.data / name / system, "--reference", bench.data / name / "references"), words)
        for name, (system, words) in PUBLIC.items()
    }


def conversations(bench: Bench) -> None:
    for name, (files, words) in _conversations(bench).items():
        short, whole = bench.medians(
            bench.first_ingest(bench.made("conversations", words) / "short.jsonl"),
            bench.first_ingest(*files, *ENGLISH),
        )
        report(f"`ingest`, {words:,} words in short utterances", short)
        report(f"… in whole conversations ({name})", whole, whole.against(short), "2×")


def variants(bench: Bench) -> None:
    name, (files, _) = next(iter(_conversations(bench).items()))
    neither, kept, collapsed = bench.medians(
        *(
            bench.first_ingest(*files, *ENGLISH, settings=settings)
            for settings in ("", VARIANTS.format("keep"), VARIANTS.format("collapse"))
        )
    )
    report(f"`ingest`, whole conversations ({name})", neither)
    report("… with `variants`", kept, kept.against(neither))
    result = f"{collapsed.against(kept)}; {collapsed.seconds / neither.seconds:.2f}× with neither"
    report('… and `repetitions = "collapse"`', collapsed, result, "1.5×")


def first(bench: Bench) -> None:
    rows, workspace = bench.corpus(utterances=900), bench.workspace()
    scorecard(workspace, "ingest", rows, "--system", "asr", "--version", 1, "--test-set", "first")
    listed, stored = bench.medians(partial(scorecard, workspace, "list"), bench.first_ingest(rows))
    report("`list`", listed)
    report("A first `ingest`, of 900 rows", stored, stored.against(listed), "2.5×")


if __name__ == "__main__":
    main(__doc__, [python, ingest, call, longest_call, numbers, conversations, variants, first])
