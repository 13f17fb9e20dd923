"""Simulated inputs for speed.py, all made from the corpus of corpus.py.

python benchmarks/inputs.py KIND FOLDER [NUMBER ...]
"""

import json
import sys
from pathlib import Path

import corpus
import numpy as np
import polars as pl

WORDS_AN_HOUR = 9_000
_TEXTS = pl.col("reference", "hypothesis")
_SECOND_WORD = r"^(\S+) ([^\s,]+)"
_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


def _rows(utterances: int, system: int = 1) -> pl.DataFrame:
    return corpus.block(0, utterances, corpus.dictionary(), system)


def _in_one_language(words: int) -> pl.DataFrame:
    rows = _rows(max(words // 4, 2_000)).filter(language="en")
    lengths = _TEXTS.str.count_matches(r"\S+").cum_sum()
    return rows.filter(pl.all_horizontal(lengths <= words))


def plain(folder: Path, utterances: int, system: int) -> None:
    corpus.write(folder / "run.jsonl", utterances, system)


def marked(folder: Path, utterances: int) -> None:
    """The same utterances as they are, then with one kind of markup in each."""
    rows, reference = _rows(utterances), pl.col("reference")
    kinds = {
        "plain": reference,
        "inaudible": reference.str.replace(_SECOND_WORD, "$1 [inaudible]"),
        "alternatives": reference.str.replace(_SECOND_WORD, "$1 { $2 / other words }"),
        "tones": _TEXTS.str.replace_many(["a", "o", "ߊ"], ["á", "ò", "ߊ߫"]),
    }
    for name, changed in kinds.items():
        rows.with_columns(changed).write_ndjson(folder / f"{name}.jsonl")


def systems(folder: Path, utterances: int, count: int) -> None:
    """A long table. The first system is called asr, as in the other inputs."""
    runs = [
        _rows(utterances, seed).with_columns(system=pl.lit(f"other-{seed}" if seed > 1 else "asr"))
        for seed in range(1, count + 1)
    ]
    pl.concat(runs).write_parquet(folder / "runs.parquet")


def files(folder: Path, count: int) -> None:
    """Each row in a JSON file of its own, and all of them in one file."""
    rows = _rows(count)
    rows.write_ndjson(folder / "run.jsonl")
    (folder / "rows").mkdir()
    for row in rows.iter_rows(named=True):
        (folder / "rows" / f"{row['id']}.json").write_text(json.dumps(row), "utf-8")


def text(folder: Path, words: int) -> None:
    """One long pair, and two that are past the limit, of the same size in bytes."""
    _in_one_language(words).select(_TEXTS.str.join(" ")).write_ndjson(folder / "long.jsonl")
    for name, overlong in (("words", "word " * 3_000_000), ("chinese", "你好世界再见" * 833_334)):
        row = pl.DataFrame({"reference": [overlong], "hypothesis": [overlong]})
        row.write_ndjson(folder / f"{name}.jsonl")


def call(folder: Path, words: int) -> None:
    """One long pair as it is, then with one piece of markup in the middle of its reference."""
    rows = _in_one_language(words - 10).select(_TEXTS)
    reference, is_middle = pl.col("reference"), pl.int_range(pl.len()) == pl.len() // 2
    marks = {"plain": "", "inaudible": " [inaudible]", "alternatives": " { one / other words }"}
    for name, mark in marks.items():
        changed = pl.when(is_middle).then(reference + mark).otherwise(reference)
        pair = rows.with_columns(reference=changed).select(_TEXTS.str.join(" "))
        pair.write_ndjson(folder / f"{name}.jsonl")


def numbers(folder: Path, utterances: int) -> None:
    """English rows as they are, then each with a number below 10,000, misheard in one of 20."""
    rows = _rows(3 * utterances + 2_000).filter(language="en").head(utterances)
    random = np.random.default_rng(3)
    said = random.integers(10_000, size=rows.height)
    heard = np.where(random.random(rows.height) < 0.05, random.permutation(said), said)
    spelled = {number: spell(number) for number in {*said.tolist()}}
    rows.write_ndjson(folder / "plain.jsonl")
    for name, write in (("words", spelled.get), ("figures", str)):
        rows.with_columns(
            pl.col("reference") + " " + pl.Series(map(spelled.get, said.tolist())),
            pl.col("hypothesis") + " " + pl.Series(map(write, heard.tolist())),
        ).write_ndjson(folder / f"{name}.jsonl")


def spell(number: int) -> str:
    """Spell a number below 20,000 in English."""
    for size, name in ((1_000, "thousand"), (100, "hundred")):
        if number >= size:
            count, rest = divmod(number, size)
            return f"{spell(count)} {name}" + (f" {spell(rest)}" if rest else "")
    if number < 20:
        return _ONES.split()[number]
    tens, rest = divmod(number, 10)
    return _TENS[tens - 2] + (f" {spell(rest)}" if rest else "")


def conversations(folder: Path, words: int) -> None:
    """So many English words in short utterances, and the same joined by the hundred."""
    rows = _in_one_language(words)
    rows.write_ndjson(folder / "short.jsonl")
    is_opened = pl.int_range(pl.len()) % 5 == 0
    rows = rows.with_columns(pl.when(is_opened).then(_TEXTS + " Okay.").otherwise(_TEXTS))
    whole = rows.group_by("speaker", maintain_order=True).agg(_TEXTS.str.join(" "))
    whole.write_ndjson(folder / "whole.jsonl")


def recording(folder: Path, hours: int) -> None:
    """One recording of four speakers, as SegLST. The system cuts it elsewhere.

    One segment in fifty has an inaudible passage, and one in twenty goes to the wrong speaker.
    """
    at = pl.col("index")
    inaudible = pl.when(at % 50 == 7).then(pl.lit(" [inaudible]")).otherwise(pl.lit(""))
    rows = _in_one_language(hours * WORDS_AN_HOUR).with_row_index()
    rows = rows.with_columns(
        session_id=pl.lit("meeting"),
        start_time=pl.col("duration").cum_sum() - pl.col("duration"),
        end_time=pl.col("duration").cum_sum(),
        speaker=pl.format("s{}", at // 2 % 4),
        heard_as=pl.format("S{}", (at // 2 + (at // 2 % 20 == 3)) % 4),
    )
    times = ("session_id", "start_time", "end_time")
    said = rows.select(*times, "speaker", words=pl.col("reference") + inaudible)
    said.write_json(folder / "reference.json")
    heard = rows.group_by(at // 2, maintain_order=True).agg(
        pl.first("session_id", "start_time"),
        pl.last("end_time"),
        speaker=pl.first("heard_as"),
        words=pl.col("hypothesis").str.join(" "),
    )
    heard.drop("index").write_json(folder / "speakers.json")
    heard.drop("index", "speaker").write_json(folder / "words.json")


if __name__ == "__main__":
    makers = (plain, marked, systems, files, text, call, numbers, conversations, recording)
    kinds = {kind.__name__: kind for kind in makers}
    kinds[sys.argv[1]](Path(sys.argv[2]), *map(int, sys.argv[3:]))
