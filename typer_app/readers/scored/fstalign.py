"""fstalign's side-by-side output: one recording, one aligned pair a line."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from typer_app.readers.files import File
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.scored.pairs import AlignedStep, check_totals, pair

_END_OF_TABLE = "-" * 60


def is_fstalign(file: File) -> bool:
    return file.has_line(r" *ref_token *\thyp_token")


def read_fstalign(file: File, context: ReadContext) -> Rows:
    if not is_fstalign(file):
        raise file.error("it has no ref_token and hyp_token header", "Check --format.")
    lines = file.filled_lines()
    header_line, _ = next(lines)
    pairs = [_pair(file, number, line) for number, line in _table(lines)]
    _check_groups(file, pairs, list(_table(lines))[1:])  # tables of n-grams may follow
    name = file.name.removesuffix(".txt").removesuffix(".sbs")
    row = {"id": name, "alignment": pairs, "recording": name, LINE: header_line}
    return Rows([row], scored_by="fstalign")


def _table(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return takewhile(lambda line: not line[1].startswith(_END_OF_TABLE), lines)


def _pair(file: File, number: int, line: str) -> AlignedStep:
    ref, hyp, flag, *_ = [*(cell.strip() for cell in line.split("\t")), "", ""]
    if not (ref and hyp) or flag not in ("ERR", ""):
        raise file.error("this is not an aligned pair", "Use the file that fstalign wrote.", number)
    op = "I" if ref == "<ins>" else "D" if hyp == "<del>" else "S" if flag else "C"
    return pair(op, ref, hyp)


def _check_groups(file: File, pairs: list[AlignedStep], groups: list[tuple[int, str]]) -> None:
    """Check the closing table, which lists each stretch as `ref words <-> hyp words`."""
    stretches = (
        list(stretch)
        for correct, stretch in groupby(pairs, lambda p: p["op"] == "C")
        if not correct
    )
    for number, line in groups:
        stretch = next(stretches, [])
        sides = line.partition("\t")[2].partition(" <-> ")[::2]
        stated, counted = {}, {}
        for side, words in zip(("ref", "hyp"), sides, strict=True):
            stated[f"{side} words"] = sum(word != "***" for word in words.split())
            counted[f"{side} words"] = sum(len((item[side] or "").split()) for item in stretch)
        check_totals(file, number, stated, counted)
