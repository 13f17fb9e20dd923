"""sclite's printed alignments (`-o pra`, `-o prf`), and so ESPnet's `result.txt`."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from typer_app.readers.files import File, fields
from typer_app.readers.rows import LINE, ReadContext, Rows
from typer_app.readers.scored.pairs import AlignedStep, check_totals, count_ops, pair

_COUNT = r"(\d{1,9})"
_SPEAKER = re.compile(rf"Speaker sentences +\d+: +(\S*) +(?:#utts: |utt# \d+ of ){_COUNT}")
_ID = re.compile(r"id: \((.*)\)\s*$")
_SCORES = re.compile(r"Scores: \(#C #S #D #I\) " + " ".join([_COUNT] * 4))
_ROW = re.compile(r"(?:>> )?(REF: |HYP: |Eval:) ?(.*)")
_SUM = re.compile(r" *\| *Sum *\| *\d+ +\d+ *\| *" + " +".join([_COUNT] * 4))


@dataclass
class _Utterance:
    """The lines that the report prints for one utterance."""

    id: str
    line: int
    speaker: str
    recording: str | None = None
    case_sensitive: bool = False
    timed: bool = False  # rows of times widen the columns
    scores: dict[str, int] = field(default_factory=dict)
    rows: dict[str, list[str]] = field(default_factory=lambda: {"R": [], "H": [], "E": []})


def is_pra(file: File) -> bool:
    return file.has_line(r"\s*(?:DUMP OF SYSTEM ALIGNMENT|SYSTEM SUMMARY PERC|Scores: \(#C #S)")


def read_pra(file: File, context: ReadContext) -> Rows:
    blocks: list[_Utterance] = []
    speaker, by_characters = "", False
    speakers: dict[str, tuple[int, int]] = {}  # the line that counts a speaker's utterances
    totals: dict[int, dict[str, int]] = {}
    for number, line in file.lines():
        if match := _ID.match(line):
            blocks.append(_Utterance(match[1], number, speaker))
        elif match := _SPEAKER.match(line):
            speaker = match[1]
            speakers.setdefault(speaker, (number, int(match[2])))
        elif match := _SUM.match(line):
            totals[number] = _csdi(match)
        elif blocks:
            _add_line(blocks[-1], line)
        elif "# Snt # Chr" in line:
            by_characters = True
    if not blocks:
        raise file.error("it holds no alignments", "Run sclite with -o sgml or -o pra.")
    rows = [_row(file, block) for block in blocks]
    per_speaker = Counter(block.speaker for block in blocks)
    for speaker, (number, count) in speakers.items():
        check_totals(file, number, {"utterances": count}, {"utterances": per_speaker[speaker]})
    for number, total in totals.items():
        check_totals(file, number, total, count_ops(p for row in rows for p in row["alignment"]))
    return Rows(rows, scored_by="sclite", scored_unit="character" if by_characters else "word")


def _csdi(match: re.Match[str]) -> dict[str, int]:
    return dict(zip("CSDI", map(int, match.groups()), strict=True))


def _add_line(block: _Utterance, line: str) -> None:
    if match := _ROW.match(line):
        block.rows[match[1][0]].append(match[2])
    elif match := _SCORES.match(line):
        block.scores = _csdi(match)
    elif line.startswith("File: "):
        block.recording = line.removeprefix("File: ").strip()
    elif line.startswith(("H_T1:", "R_T1:", "CONF:")):
        block.timed = True
    elif line.startswith("Attributes:"):
        block.case_sensitive = "Case_sensit" in line


def _row(file: File, block: _Utterance) -> dict[str, Any]:
    if not block.scores:
        raise file.error("the utterance has no Scores line", "Is the file cut short?", block.line)
    pairs = _by_columns(block)
    if count_ops(pairs) != block.scores:
        pairs = _by_tokens(block)
    check_totals(file, block.line, block.scores, count_ops(pairs))
    return {
        "id": block.id,
        "alignment": pairs if block.case_sensitive else [_lowered(item) for item in pairs],
        "speaker": block.speaker or None,
        "recording": block.recording,
        LINE: block.line,
    }


def _by_columns(block: _Utterance) -> list[AlignedStep]:
    """Cut the rows at byte columns, which alone finds a skipped optional word or a real `*`."""
    pairs = []
    for rows in zip(*block.rows.values(), strict=False):
        refs, hyps, ops = (row.encode() for row in rows)
        at, end = 0, max(len(refs), len(hyps))
        while at < end:
            ref, hyp = _cell(refs, at), _cell(hyps, at)
            op = ops[at : at + 1].decode(errors="replace").strip() or "C"
            width = max(len(ref), len(hyp))
            if refs[at + len(ref) : at + width].strip() or hyps[at + len(hyp) : at + width].strip():
                return []
            # sclite prints the word `;` as nothing, since it takes it for a tag.
            words = [cell.decode(errors="replace") or ";" for cell in (ref, hyp)]
            skipped = op == "C" and ref and not hyp
            pairs.append(pair(op, words[0], None if skipped else words[1]))
            at += width + 1
            while block.timed and at < end and not (_cell(refs, at) or _cell(hyps, at)):
                at += 1
    return pairs


def _cell(row: bytes, at: int) -> bytes:
    end = row.find(b" ", at)
    return row[at:end] if end >= 0 else row[at:]


def _by_tokens(block: _Utterance) -> list[AlignedStep]:
    """Pair the rows' words, for reports whose padding is out, as after sclite's case tables."""
    refs, hyps = (fields(" ".join(block.rows[kind])) for kind in "RH")
    return [pair(_op(ref, hyp), ref, hyp) for ref, hyp in zip(refs, hyps, strict=False)]


def _op(ref: str, hyp: str) -> str:
    if ref == hyp:
        return "C"
    return "I" if not ref.strip("*") else "D" if not hyp.strip("*") else "S"


def _lowered(item: AlignedStep) -> AlignedStep:
    """Undo the capitals that mark an error."""
    if item["op"] == "C":
        return item
    ref, hyp = item["ref"], item["hyp"]
    if ref and hyp and ref.lower() == hyp.lower():
        # They differ in the case of a letter beyond ASCII, which sclite does not fold.
        return pair("S", ref.encode().lower().decode(), hyp.encode().lower().decode())
    return item | {"ref": ref and ref.lower(), "hyp": hyp and hyp.lower()}
