"""Time scorecard beside its peers and beside itself, and print a Markdown table.

pip install -e '.[bench]'
python benchmarks/speed.py [PART ...] [--utterances 200000] [--repeats 3]

The part `large`, with a full store and a tenfold run, runs only when it is named.
"""

import itertools
from functools import partial

from measuring import HERE, Bench, Cost, ingest, main, report, run, scorecard

REFUSED = 2
RULES = """[[gate.protect]]
language = "ary"
max_rate = 0.3
max_regression = 0.02
min_speakers = 10
"""
TONES = """[scoring]
normalizer = "house"

[normalizers.house]
extends = "standard"
diacritics = "{}"
marks = ["á", "à", "U+07EB-U+07F1"]
"""
COMMANDS = ("show asr@2", "compare asr@1 asr@2", "gate asr@2")


def peers(bench: Bench) -> None:
    corpus = bench.corpus()
    jiwer, werx, ours = bench.medians(
        partial(run, HERE / "peers.py", "jiwer", corpus),
        partial(run, HERE / "peers.py", "werx", corpus),
        bench.first_ingest(corpus),
    )
    report(f"jiwer, WER and CER of {bench.utterances:,} utterances", jiwer)
    report("werx with evaluatio, the same", werx)
    result = f"{jiwer.seconds / ours.seconds:.1f}× as fast as jiwer; "
    result += f"{ours.seconds / werx.seconds:.2f}× the time of werx"
    report("`ingest`, the same, and stored", ours, result, "6.5×; 1×")


def lenient(bench: Bench) -> None:
    names = ("standard", "fair", "lenient")
    standard, fair, forgiving = bench.medians(
        *(bench.first_ingest(bench.corpus(), "--normalizer", name) for name in names)
    )
    report("`ingest` under `standard`", standard)
    report("… under `fair`", fair, fair.against(standard), "1.4×")
    report("… under `lenient`", forgiving, forgiving.against(standard), "2×")


def commands(bench: Bench) -> None:
    workspace = bench.workspace(RULES)
    for version in (1, 2):
        ingest(workspace, bench.corpus(version), version=version)
    for command in (*COMMANDS, "--help"):
        [cost] = bench.medians(partial(scorecard, workspace, *command.split()))
        report(f"`{command.split()[0]}`", cost, target="0.3 s" if "--" in command else "about 1 s")


def tones(bench: Bench) -> None:
    """Both normalizers give the same tokens, and so the same operations."""
    corpus = bench.made("marked", bench.utterances // 10) / "tones.jsonl"
    ignored, apart = bench.medians(
        *(bench.first_ingest(corpus, settings=TONES.format(d)) for d in ("collapse", "separate"))
    )
    report(f"`ingest`, {bench.utterances // 10:,} utterances, tones ignored", ignored)
    report("… tones scored apart", apart, apart.against(ignored), "2×")


def markup(bench: Bench) -> None:
    folder = bench.made("marked", bench.utterances // 10)
    plain, inaudible, alternatives = bench.medians(
        *(bench.first_ingest(folder / f"{k}.jsonl") for k in ("plain", "inaudible", "alternatives"))
    )
    report(f"`ingest`, {bench.utterances // 10:,} plain utterances", plain)
    report("… `[inaudible]` in each", inaudible, inaudible.against(plain), "3×")
    report("… a group of alternatives in each", alternatives, alternatives.against(plain), "3×")


def store(bench: Bench) -> None:
    size, runs = bench.utterances // 10, 40
    alone, crowded = bench.workspace(), bench.workspace()
    for workspace, count in ((alone, 1), (crowded, runs)):
        table = bench.made("systems", size, count) / "runs.parquet"
        identity = ["--column", "system=system", "--version", 1, "--test-set", "simulated"]
        scorecard(workspace, "ingest", table, *identity)
    for view in ("alignments", "confusions"):
        query = f"select op, count(*), max(ref), max(hyp) from {view} where system = 'asr'"
        one, many = bench.medians(
            *(partial(scorecard, each, "sql", f"{query} group by op") for each in (alone, crowded))
        )
        report(f"`{view}` of one system, alone in its store", one)
        report(f"… among {runs} runs of {size:,} utterances", many, many.against(one), "2×")


def files(bench: Bench) -> None:
    folder = bench.made("files", 2_400)
    one, many = bench.medians(*(bench.first_ingest(folder / n) for n in ("run.jsonl", "rows")))
    report("`ingest`, 2,400 rows in one file", one)
    report("… in a JSON file each", many, many.against(one), "5×")


def limits(bench: Bench) -> None:
    folder = bench.made("text", bench.utterances)
    long = bench.first_ingest(folder / "long.jsonl", "--language", "en")()
    report(f"`ingest`, one text of {bench.utterances:,} words", long, target="15 s")
    words, chinese = bench.medians(
        bench.first_ingest(folder / "words.jsonl", "--language", "en", status=REFUSED),
        bench.first_ingest(folder / "chinese.jsonl", "--language", "zh", status=REFUSED),
    )
    report("Refusing a text of three million words", words)
    report("… of five million Chinese characters", chinese, chinese.against(words), "about 1×")


def hours(bench: Bench) -> None:
    """All the speech is in one recording, which is the hardest way to have it."""
    works = {
        "One recording shared out to its segments": ("words.json", ""),
        "The same with speakers, for cpWER": ("speakers.json", ""),
        "The same with punctuation and case": ("words.json", "[scoring]\nformatting = true\n"),
    }
    for work, (name, settings) in works.items():
        one, ten = bench.medians(
            *(
                bench.first_ingest(
                    *(folder / name, "--reference", folder / "reference.json", "--language", "en"),
                    settings=settings,
                )
                for folder in (bench.made("recording", 1), bench.made("recording", 10))
            )
        )
        report(f"{work}, one hour", one)
        report("… ten hours", ten, ten.against(one), "10×")


def large(bench: Bench) -> None:
    workspace, versions = bench.workspace(RULES), itertools.count(1)

    def one_more() -> Cost:
        version = next(versions)
        return ingest(workspace, bench.corpus(min(version, 2)), version=version)

    for _ in range(50):
        one_more()
    first, crowded = bench.medians(bench.first_ingest(bench.corpus()), one_more)
    report(f"`ingest`, {bench.utterances:,} utterances", first)
    report("… into a store of 50 such runs", crowded, crowded.against(first), "1.5×")
    for command in COMMANDS:
        report(f"`{command.split()[0]}` in that store", scorecard(workspace, *command.split()))
    tenfold = bench.first_ingest(bench.corpus(utterances=10 * bench.utterances))()
    work = f"`ingest`, {10 * bench.utterances:,} utterances"
    report(work, tenfold, tenfold.against(first), "11×; 3 GB")


if __name__ == "__main__":
    main(__doc__, [peers, lenient, commands, tones, markup, store, files, limits, hours], [large])
