"""Find the groups that ids or audio paths show, as in `1272-128104-0001` or `wav/anna/3.wav`."""

import os
import re
from collections.abc import Iterator

import polars as pl

from typer_app.readers.schema import AUDIO_EXTENSIONS

_FEWEST_GROUPS = 3
_LETTER = r"\pL\pM\pN"
_FIELD = rf"[^{_LETTER}]*[{_LETTER}]+"
_MOST_FIELDS = 12  # after the part that all names share
_MOST_WORDS = 3
# A day, or one digit as in `7_anna_3`, is less likely to be the speaker than a word after it.
_NO_SPEAKER_FIRST = rf"^(?:\d|(?:.*[/\\])?20\d\d[-_./]?[01]\d[-_./]?[0-3]\d)[^{_LETTER}]"
# Words that name a kind of audio. A part of the names that has one of them is no speaker.
_NO_NAMES = "^(?:clean|noisy|noise|train|test|male|female|left|right|neutral|happy|yes)$"


def groups_of(names: pl.DataFrame) -> pl.Series | None:
    """Give each row its group, from whichever column shows the fewest, as that claims the least."""
    shown = [
        groups
        for column in names
        if not column.has_nulls() and (groups := _first_grouping(column)) is not None
    ]
    return min(shown, key=pl.Series.n_unique, default=None)


def _first_grouping(names: pl.Series) -> pl.Series | None:
    stems = names.str.to_lowercase().str.replace(rf"\.(?:{AUDIO_EXTENSIONS})$", "")
    return next(filter(_is_grouping, _candidates(stems)), None)


def _is_grouping(groups: pl.Series) -> bool:
    """Tell whether there are at least three groups, and most hold several utterances."""
    count = groups.n_unique()
    if not _FEWEST_GROUPS <= count < len(groups) * 2 / 3 or groups.has_nulls():
        return False
    return (groups.unique_counts() > 1).sum() > count / 2


def _candidates(stems: pl.Series) -> Iterator[pl.Series]:
    """Give the parts of the names that could be a speaker, the likeliest first."""
    common = os.path.commonprefix([str(stems.min()), str(stems.max())])  # noqa: RUF071
    shared_fields = len(re.findall(r"[^\W_]+[\W_]", common))
    if stems.str.contains(_NO_SPEAKER_FIRST).all():
        yield from _words(stems)
    for fields in range(shared_fields + 1, shared_fields + _MOST_FIELDS):
        beginnings = stems.str.extract(rf"^(?:{_FIELD}){{1,{fields}}}", 0)
        yield beginnings
        if beginnings.n_unique() >= _FEWEST_GROUPS or beginnings.equals(stems):
            break  # longer beginnings only make smaller groups
    yield stems.str.strip_chars_end("0123456789")  # anna17, BAC009S0764W0121
    yield stems.str.extract(rf"\d[^{_LETTER}]+(\pL{{2,}})$")  # 0017_anna
    yield from _words(stems)


def _words(stems: pl.Series) -> Iterator[pl.Series]:
    """Give each of the words that follow a number, as in `0017_anna_clean`."""
    for words_before in range(_MOST_WORDS):
        before = rf"\d(?:[^{_LETTER}]+\pL+){{{words_before}}}"
        words = stems.str.extract(rf"{before}[^{_LETTER}]+(\pL{{3,}})(?:[^{_LETTER}]|$)")
        if words.has_nulls():
            return
        if not words.str.contains(_NO_NAMES).any():
            yield words
