"""Notice when the texts show that transcripts and references are out of step."""

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz import fuzz, process, utils

from typer_app.errors import ScorecardError
from typer_app.readers.rows import LINE, row_error
from typer_app.readers.schema import Transcripts
from typer_app.wording import quoted

RowNumbers = NDArray[np.intp]

# Likeness is the percentage of characters in common. Unrelated sentences have about 40.
_ALIKE = 55
_CLOSE = 80
_MARGIN = 20  # by which another reference must fit better than a row's own
_OPENING = 2_000  # characters that are compared; whole calls all begin alike
_SENTENCE = 20  # characters, from which a close match is no accident
_STEPS = (1, -1, 2, -2, 3, -3)
_FAR_STEPS = (7, -11, 17, -23)  # these show how often another reference fits by chance
_LEAST_CHANCE = 0.002
_FALSE_ALARMS = 1e-4  # in a file that is in order
_SHORTEST_STRETCH = 3
_SAMPLE = 12
_SHORTEST_WHERE_PAIRED = 10  # rows; captions that are cut at other words lag for a few
_GLANCE = 300  # rows
_GLANCE_STEP = 3  # rows; the shortest stretch is still seen three times
_MANY_POOR = 0.05  # of the rows, as after shuffling one side of one language
_REMEDY = "Put the rows in the same order in both files, or give every row an id on both sides."


def check_in_step(run: Transcripts, references: Transcripts) -> None:
    """Refuse a run whose transcripts fit other rows' references better than chance explains.

    A poor system fits every reference badly, so it is never refused for its errors.
    """
    texts = _RowLikeness(run.frame["hypothesis"], references.frame["reference"])
    if stretch := texts.first_shifted_stretch():
        first, last, step = stretch
        raise _out_of_step(run, references, first, first + step, last)
    if pair := texts.swapped() or texts.reordered():
        raise _out_of_step(run, references, *pair)


def moved_rows_in(paired: pl.DataFrame) -> str | None:
    """Describe paired rows that are out of step, if a glance at some rows gives cause to look.

    Most runs that come paired are in step, so they are not read whole for this.
    """
    if paired.height < _SHORTEST_WHERE_PAIRED or not _looks_out_of_step(paired):
        return None

    def misfit(row: int, home: int) -> str:
        ours, theirs = _row_name(paired, row), _row_name(paired, home)
        return f"the transcript for {ours} fits the reference of {theirs}"

    texts = _RowLikeness(paired["hypothesis"], paired["reference"])
    if stretch := texts.first_shifted_stretch(_SHORTEST_WHERE_PAIRED):
        first, last, step = stretch
        return f"{misfit(first, first + step)}, and so on down to {_row_name(paired, last)}"
    if pair := texts.reordered():
        return f"{misfit(*pair)}, and others are out of place too"
    return None


def _looks_out_of_step(paired: pl.DataFrame) -> bool:
    """Tell whether, among some rows, many fit their references badly or one fits a neighbour's."""
    rows = np.arange(0, paired.height, max(_GLANCE_STEP, 1 + paired.height // _GLANCE))

    def likeness(of_rows: RowNumbers, to_rows: RowNumbers) -> NDArray[np.float32]:
        hypotheses, references = (
            [(text or "")[:_OPENING] for text in paired[side].gather(at).to_list()]
            for side, at in (("hypothesis", of_rows), ("reference", to_rows))
        )
        fits = process.cpdist(
            hypotheses, references, scorer=fuzz.ratio, processor=utils.default_process
        )
        return np.asarray(fits, np.float32)

    fit = likeness(rows, rows)
    is_written = paired["hypothesis"].gather(rows).fill_null("") != ""
    is_poor = (fit < _ALIKE) & is_written.to_numpy()
    if not is_poor.any():
        return False
    if is_poor.mean() >= _MANY_POOR:
        return True
    poor, own = (np.repeat(values[is_poor], len(_STEPS)) for values in (rows, fit))
    neighbours = np.clip(poor + np.resize(_STEPS, len(poor)), 0, paired.height - 1)
    return bool((likeness(poor, neighbours) >= np.maximum(_ALIKE, own + _MARGIN)).any())


def _row_name(paired: pl.DataFrame, row: int) -> str:
    return quoted(paired["id"][row]) if "id" in paired else _place(paired, row)


class _RowLikeness:
    """How well each hypothesis fits its own reference, and those of nearby rows."""

    def __init__(self, hypotheses: pl.Series, references: pl.Series) -> None:
        self.hypotheses, self.references = _openings(hypotheses), _openings(references)
        self.size = len(self.references)
        self.fit = self._likeness(np.arange(self.size), 0)
        self.poor = np.flatnonzero((self.fit <= 100 - _MARGIN) & (self.hypotheses != "").to_numpy())
        self.is_sentence = (self.hypotheses.str.len_bytes() >= _SENTENCE).to_numpy()
        self._shifted = {step: self._fitting(self.poor, step, _ALIKE) for step in _STEPS}
        self._needed = self._telling_length()

    def first_shifted_stretch(self, shortest: int = 0) -> tuple[int, int, int] | None:
        """Find the first and last row of the earliest stretch that is out of step, and its step."""
        needed = max(self._needed, shortest)
        stretches = [
            (*rows, step) for step in _STEPS if (rows := self._stretch_shifted_by(step, needed))
        ]
        return min(stretches, default=None)

    def _stretch_shifted_by(self, step: int, needed: float) -> tuple[int, int] | None:
        """Find the first and last row of a stretch that fits the references `step` rows on."""
        shifted = self._shifted[step]
        if len(shifted) < needed:
            return None
        # A row that fits both references alike, such as an empty one, does not end a stretch.
        between = np.arange(shifted[0], shifted[-1])
        in_place = between[self.fit[between] > self._likeness(between, step)]
        breaks = np.flatnonzero(np.diff(in_place.searchsorted(shifted))) + 1
        for stretch in np.split(shifted, breaks):
            if len(stretch) >= needed and 2 * len(stretch) > stretch[-1] - stretch[0]:
                return int(stretch[0]), int(stretch[-1])
        return None

    def swapped(self) -> tuple[int, int] | None:
        """Find two neighbouring sentences of which each closely fits the other's reference."""
        down, up = (self._astray(self._shifted[step], step) for step in (1, -1))
        rows = np.intersect1d(down, up - 1)
        return (int(rows[0]), int(rows[0]) + 1) if len(rows) and self._are_distinct() else None

    def reordered(self) -> tuple[int, int] | None:
        """Find a row and its reference, if nearly all ill-fitting sentences belong elsewhere."""
        lost = self.poor[self.is_sentence[self.poor] & (self.fit[self.poor] < _ALIKE)]
        if len(lost) < 2 * _SHORTEST_STRETCH or not self._are_distinct():
            return None
        sample = lost[:: math.ceil(len(lost) / _SAMPLE)]
        references = self.references.to_list()
        homes = {}
        for row in map(int, sample):
            match = process.extractOne(
                self.hypotheses[row], references, scorer=fuzz.ratio, score_cutoff=_CLOSE
            )
            # A system that repeats another row's sentence leaves that row's transcript in place.
            if match and self.fit[match[2]] < _ALIKE:
                homes[match[2]] = row
        if 2 * len(homes) <= len(sample):
            return None
        home, row = next(iter(homes.items()))
        return row, home

    def _astray(self, rows: RowNumbers, step: int) -> RowNumbers:
        """Keep the sentences that fit their reference badly and the one `step` rows on closely."""
        return self._fitting(rows[self.is_sentence[rows] & (self.fit[rows] < _ALIKE)], step, _CLOSE)

    def _are_distinct(self) -> bool:
        """Tell free speech from a list of commands, any of which may be misheard as another."""
        return 2 * self.references.n_unique() > self.size

    def _telling_length(self) -> float:
        """Work out how many rows in a row must fit another reference for it to be no accident."""
        sample = self.poor[:: 1 + len(self.poor) // 1_000]
        steps = [step for step in _FAR_STEPS if abs(step) < self.size - max(_STEPS)]
        by_chance = sum(len(self._fitting(sample, step, _ALIKE)) for step in steps)
        repeats = (
            self.references.filter(self.references != "").unique_counts().to_numpy().astype(float)
        )
        chance = max(
            by_chance / max(1, len(sample) * len(steps)),
            (repeats * (repeats - 1)).sum() / self.size**2,  # that two references are the same
            _LEAST_CHANCE,
        )
        # Twice that, since up to half the rows of a stretch may say nothing either way.
        chance = min(2 * chance, (1 + chance) / 2, 0.99)
        length = np.log(_FALSE_ALARMS / (max(1, len(self.poor)) * len(_STEPS))) / np.log(chance)
        return max(_SHORTEST_STRETCH, float(length))

    def _fitting(self, rows: RowNumbers, step: int, least: int) -> RowNumbers:
        """Keep the rows that fit the reference `step` rows on clearly better than their own."""
        likeness = self._likeness(rows, step)
        return rows[(likeness >= least) & (likeness >= self.fit[rows] + _MARGIN)]

    def _likeness(self, rows: RowNumbers, step: int) -> NDArray[np.float32]:
        """Compare each of these rows' hypotheses with the reference `step` rows on."""
        others = np.clip(rows + step, 0, self.size - 1)
        hypotheses, references = (
            self.hypotheses.gather(rows).to_list(),
            self.references.gather(others).to_list(),
        )
        return np.asarray(process.cpdist(hypotheses, references, scorer=fuzz.ratio), np.float32)


def _openings(texts: pl.Series) -> pl.Series:
    plain = texts.fill_null("").str.head(_OPENING).str.to_lowercase()
    return plain.str.replace_all(r"\p{P}", "").str.strip_chars()


def _out_of_step(
    run: Transcripts, references: Transcripts, row: int, home: int, last: int | None = None
) -> ScorecardError:
    cause = (
        f"the rows are out of step with {references.name}: this transcript fits the reference on "
        f"its {_place(references.frame, home)}, but would be paired with "
        f"{_place(references.frame, row)}"
    )
    if last is not None:
        cause += f", and so on down to {_place(run.frame, last)}"
    return row_error(run.frame.row(row, named=True), cause, _REMEDY)


def _place(rows: pl.DataFrame, row: int) -> str:
    line = rows[LINE][row] if LINE in rows else None
    return f"line {line}" if line else f"row {row + 1}"
