"""Write suspect references to a sheet, and read what someone decided about them."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path

from typer_app.errors import ScorecardError
from typer_app.fingerprints import short_digest
from typer_app.measures.causes.word_pairs import phrase
from typer_app.readers.review_marks import mark_of, words_of
from typer_app.readers.sheets import ReviewRow, read_review_sheet
from typer_app.spreadsheet import as_csv, write_new_sheet
from typer_app.store import Store, runs, test_sets
from typer_app.store.queries import suspects as suspect_queries
from typer_app.store.test_sets import TestSet
from typer_app.wording import counted, quoted

FEWEST_SYSTEMS = 3
_LONGEST_CELL = 32_000  # a spreadsheet cuts what is longer
# What a spreadsheet may take for a number, a date, a time or a truth value, and write another way.
_CONVERTIBLE = re.compile(r"(?i)true|false|(?=.*\d)[\W\d]*(?:[^\W\d]{1,9}[\W\d]*)?")
_ALL_LOST = re.compile(r"\W*[?\ufffd]{2}\W*")
_SAID = re.compile(r"(?i)said\s*:\s*(?=\S)")  # before a transcript that looks like a mark
_SHORT_REFERENCE = 2  # words; "ok" may well be the correction of so few
_LOST_LETTER = re.compile("[?\ufffd]")


@dataclass(frozen=True)
class WrittenSheet:
    """A sheet of suspect references. `results.review.Review` describes the fields."""

    test_set: str
    revision: int
    sheet: Path
    suspects: int
    utterances: int
    left_out: list[str]


@dataclass
class Decisions:
    """What a filled-in sheet asks for."""

    corrected: dict[str, str] = field(default_factory=dict)  # the new references by id
    excluded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def latest_revision(store: Store, name: str) -> TestSet:
    ids = test_sets.stored_revision_ids(store, name)
    return test_sets.load(store, ids[max(ids)])


def review(store: Store, name: str, sheet: Path) -> WrittenSheet:
    """Write the references that most systems contradict to a new sheet."""
    if sheet.suffix.lower() != ".csv":
        remedy = "Give it a name that ends in .csv. Once filled in, it may be saved as xlsx."
        raise ScorecardError("the sheet is written as CSV", remedy, path=sheet)
    test_set = latest_revision(store, name)
    on_it = [run for run in runs.stored_runs(store) if run.test_set_id == test_set.test_set_id]
    if (systems := len({run.system for run in on_it if not run.is_human})) < FEWEST_SYSTEMS:
        raise ScorecardError(
            f"Finding suspect references takes {FEWEST_SYSTEMS} different systems, and revision "
            f"{test_set.revision} of {quoted(name)} has {counted(systems, 'system')}.",
            "Ingest more systems. To correct references that you already know to be wrong, give "
            "`scorecard revise` a sheet with the columns id, corrected and exclude.",
        )
    rows = suspect_queries.for_review(store, name, test_set.test_set_id or 0)
    for row in rows:
        row |= {"id": row["utterance_id"], "corrected": "", "exclude": ""}
        row |= {side: phrase((row[side] or "").split()) for side in ("said", "written")}
        row["key"] = f"{_id_key(name, row['id'])}-{_reference_key(row['reference'])}"
    places = ("audio", "recording", "start", "end")
    fields = [
        *("id", *(column for column in places if any(row[column] is not None for row in rows))),
        *("reference", "corrected", "exclude", "said", "written", "consensus"),
        *("systems", "of_systems", "cause", "language", "key"),
    ]
    text = as_csv(fields, ([row[column] for column in fields] for row in rows))
    remedy = "It may hold someone's corrections. Choose another name, or delete it."
    write_new_sheet(sheet, text, remedy)
    left_out = suspect_queries.poorly_recognized(store, test_set.test_set_id or 0)
    size = test_set.utterances.height
    return WrittenSheet(name, test_set.revision, sheet, len(rows), size, left_out)


def decisions(sheet: Path, test_set: TestSet, encoding: str | None) -> Decisions:
    """Read what the sheet changes in this revision. A decision in force changes nothing."""
    stored = dict(test_set.utterances.select("id", "reference").iter_rows())
    rows = read_review_sheet(sheet, encoding)
    by_key = {_id_key(test_set.name, id_): id_ for id_ in stored}
    decided = Decisions()
    lines: dict[str, int] = {}  # where each id was decided
    gone: list[str] = []  # ids to exclude that the revision has lost already
    marked: list[ReviewRow] = []
    for typed in rows:
        row = typed
        id_ = by_key.get(row.key.partition("-")[0], "") if row.key else row.id
        if row.key and not id_ and row.is_excluded:
            gone.append(row.id)
            continue
        try:
            if id_ in stored and not row.is_excluded:
                row = _without_marks(row, stored[id_])
                if typed.corrected and not row.corrected:
                    marked.append(typed)
            if not _is_open(row, stored.get(id_), test_set):
                continue
            text = _correction(row, stored[id_], decided.notes)
            if (text or row.is_excluded) and lines.setdefault(id_, row.line) != row.line:
                cause = f"line {lines[id_]} already decides about {quoted(id_)}"
                raise ScorecardError(cause, "Keep one of the two rows.")
        except ScorecardError as error:
            raise ScorecardError(error.cause, error.remedy, path=sheet, line=row.line) from None
        if row.is_excluded:
            decided.excluded.append(id_)
        elif text:
            decided.corrected[id_] = text
    if marked:
        decided.notes.append(
            f"Took {counted(len(marked), 'cell')} under corrected to mean no change, such as "
            f"{quoted(marked[0].corrected)} on line {marked[0].line}. If that is what was said, "
            f"write {quoted(f'said: {marked[0].corrected}')}."
        )
    if gone:
        count = counted(len(gone), "utterance to exclude is", "utterances to exclude are")
        decided.notes.append(f"{count} not in this revision, such as {quoted(gone[0])}.")
    return decided


def _id_key(test_set: str, id_: str) -> str:
    """Make the first half of a row's key, which outlasts a spreadsheet turning 007 into 7."""
    return "k" + short_digest(test_set, id_)


def _reference_key(reference: str) -> str:
    """Make the second half of a row's key, which shows when a sheet is out of date."""
    return short_digest(reference)[:4]


def _without_marks(row: ReviewRow, stored: str) -> ReviewRow:
    """Keep what the row gives as transcripts. A mark may also be typed over the reference."""
    if _lost_letters(row.reference, stored):
        return row  # it is refused for that, and its question marks are nobody's mark
    corrected = _transcript(row.corrected, stored, row.consensus)
    # A reference that its key vouches for was not typed over, though it may be out of date.
    is_untouched = _reference_key(row.reference) == row.key.partition("-")[2]
    if corrected or is_untouched or _may_be_converted(stored):
        return replace(row, corrected=corrected)
    return replace(row, corrected="", reference=_transcript(row.reference, stored, row.consensus))


def _transcript(cell: str, stored: str, consensus: str) -> str:
    """Give the cell's transcript, or nothing for a mark. A cell that may be either is refused."""
    if _ALL_LOST.fullmatch(cell) and not _alike(cell, stored):
        raise ScorecardError(
            f"{quoted(cell)} is no transcript, and may have lost its letters",
            "Save the sheet as CSV UTF-8 or xlsx. To keep the reference, empty the cell.",
        )
    if prefix := _SAID.match(cell):
        return cell[prefix.end() :]
    if not cell or _alike(cell, stored) or (mark := mark_of(cell)) is None:
        return cell
    words = words_of(cell)
    if words and words in (words_of(consensus), words_of(stored)):
        return cell  # the systems heard these very words, or only the spelling changes
    if mark == "blank" or (mark == "approval" and len(stored.split()) > _SHORT_REFERENCE):
        return ""
    raise ScorecardError(
        f"{quoted(cell)} may be a remark on the reference {quoted(stored)}, and not its correction",
        f"If that is all that was said, write {quoted(f'said: {cell}')}. To keep the reference, "
        "empty the cell. To take the utterance out, write yes under exclude.",
    )


def _is_open(row: ReviewRow, stored: str | None, test_set: TestSet) -> bool:
    """Tell whether the row may still ask for something. One that cannot apply is refused."""
    where = f"revision {test_set.revision} of {quoted(test_set.name)}"
    if stored is None:
        if not (row.id or row.reference or row.corrected or row.is_excluded):
            return False
        remedy = "Check --test-set, or delete the row." if row.key else "Check the id."
        raise ScorecardError(f"{where} has no utterance {quoted(row.id)}", remedy)
    if not row.key or row.key.partition("-")[2] == _reference_key(stored):
        return True
    wanted = row.corrected or row.reference
    is_untouched = _reference_key(wanted) == row.key.partition("-")[2]
    if not row.is_excluded and (is_untouched or _alike(wanted, stored)):
        return False
    raise ScorecardError(
        f"the row for {quoted(row.id)} was written for another reference than {where} has",
        "The test set was revised since. Write a new sheet with `scorecard review`, or empty the "
        "row's key to apply it all the same.",
    )


def _correction(row: ReviewRow, stored: str, notes: list[str]) -> str | None:
    """Give the text under `corrected`, or else the reference if it was edited in its cell."""
    is_edited = bool(row.reference) and not _alike(row.reference, stored)
    if is_edited and _lost_letters(row.reference, stored):
        raise ScorecardError(
            f"the reference has lost letters: {quoted(row.reference)}",
            "The sheet was saved in an encoding that lacks them. Save it as CSV UTF-8 or xlsx.",
        )
    if row.corrected:
        return None if _alike(row.corrected, stored) else row.corrected
    if is_edited and not row.is_excluded and _may_be_converted(stored):
        notes.append(
            f"Line {row.line} has {quoted(row.reference)} for the reference {quoted(stored)}. A "
            "spreadsheet may have done that, so it is not taken. If you meant it, write it under "
            "corrected."
        )
        return None
    return row.reference if is_edited else None


def _alike(first: str, second: str) -> bool:
    one, other = (unicodedata.normalize("NFC", text).split() for text in (first, second))
    return one == other


def _lost_letters(cell: str, stored: str) -> bool:
    def accented(text: str) -> int:
        return sum(not letter.isascii() for letter in _LOST_LETTER.sub("", text))

    has_more_marks = len(_LOST_LETTER.findall(cell)) > len(_LOST_LETTER.findall(stored))
    return has_more_marks and accented(cell) < accented(stored) and len(cell) == len(stored.strip())


def _may_be_converted(stored: str) -> bool:
    return len(stored) > _LONGEST_CELL or bool(_CONVERTIBLE.fullmatch(stored.strip()))
