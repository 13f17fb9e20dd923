"""Refuse ids that fail to match only because one side adds a constant, such as `_16k`."""

from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix

from rapidfuzz import fuzz, utils

from typer_app.errors import ScorecardError
from typer_app.readers.ids import base_names
from typer_app.readers.schema import Transcripts
from typer_app.wording import counted, quoted

_SAMPLE = 50
_LONGEST_ID = 120
_FEWEST = 3  # ids that must agree where one could be an accident
_ALIKE = 60  # percent of characters that a transcript shares with its own reference


def check_no_constant_offset(source: Transcripts, base: Transcripts, key: str) -> None:
    """Refuse unmatched ids of `source` that are unmatched ids of `base` but for a constant."""
    ours, theirs = _unmatched(source, base, key), _unmatched(base, source, key)
    if not (ours and theirs):
        return
    for added, dropped, pairs in _explanations(list(ours), list(theirs)):
        pairs = [(ours[first], theirs[second]) for first, second in pairs]
        if not pairs or 2 * len(pairs) < min(len(ours), len(theirs)):
            continue
        if _is_a_tag(added, dropped, len(pairs)) or _texts_agree(source, base, key, pairs):
            raise _refusal(source, base, key, added, dropped, pairs)


def _unmatched(source: Transcripts, other: Transcripts, key: str) -> dict[str, str]:
    """Give each id that the other side lacks, by its name without folder, extension or case."""
    ids = source.frame[key].drop_nulls().unique(maintain_order=True)
    ids = ids.filter(~ids.is_in(other.frame[key].implode()))
    return dict(zip(base_names(ids), ids, strict=True))


def _explanations(
    ours: list[str], theirs: list[str]
) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Yield what our ids may have, what theirs have in its place, and the ids that then pair."""
    for added, pairs in _insertions(ours, set(theirs)):
        yield added, "", pairs
    for dropped, pairs in _insertions(theirs, set(ours)):
        yield "", dropped, [(short, long) for long, short in pairs]
    (our_start, our_end, our_cores), (start, end, cores) = _cores(ours), _cores(theirs)
    pairs = [(name, cores[core]) for core, name in our_cores.items() if core in cores]
    if our_start == start:
        yield our_end, end, pairs
    elif our_end == end:
        yield our_start, start, pairs


def _insertions(long: list[str], short: set[str]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    votes = Counter(
        name[start:end]
        for name in long[:: 1 + len(long) // _SAMPLE]
        for end in range(min(len(name), _LONGEST_ID), 0, -1)
        for start in range(end)
        if name[:start] + name[end:] in short
    )
    for constant, _ in votes.most_common(2):
        pairs = []
        for name in long:
            cuts = (name.rpartition(constant), name.partition(constant))
            rests = [before + after for before, _, after in cuts if before + after in short]
            pairs += [(name, rest) for rest in rests[:1]]
        yield constant, pairs


def _cores(names: list[str]) -> tuple[str, str, dict[str, str]]:
    """Split off the start and the end that all the names share."""
    start = commonprefix(names)  # noqa: RUF071 (ids are not paths)
    backwards = [name.removeprefix(start)[::-1] for name in names]
    end = commonprefix(backwards)[::-1]  # noqa: RUF071
    return start, end, {name.removeprefix(start).removesuffix(end): name for name in names}


def _is_a_tag(added: str, dropped: str, pairs: int) -> bool:
    """Tell `_16k` from the digit that makes utt10 of utt1, and from spk2 in the place of spk1."""
    constant = added + dropped
    if (added and dropped) or constant.isdigit():
        return False
    return pairs >= _FEWEST or (not constant.isalnum() and any(map(str.isalpha, constant)))


def _texts_agree(
    source: Transcripts, base: Transcripts, key: str, pairs: list[tuple[str, str]]
) -> bool:
    if len(pairs) < _FEWEST or "hypothesis" not in source.frame or "reference" not in base.frame:
        return False
    written = dict(source.frame.select(key, "hypothesis").iter_rows())
    said = dict(base.frame.select(key, "reference").iter_rows())
    sample = pairs[:_SAMPLE]
    alike = sum(
        fuzz.ratio(written[ours], said[theirs], processor=utils.default_process) >= _ALIKE
        for ours, theirs in sample
    )
    # Where several people read one script, the same text is no sign of the same audio.
    return 2 * alike > len(sample) and 2 * len(set(said.values())) > len(said)


def _refusal(
    source: Transcripts,
    base: Transcripts,
    key: str,
    added: str,
    dropped: str,
    pairs: list[tuple[str, str]],
) -> ScorecardError:
    ours, theirs = pairs[0]
    added, dropped = _as_written(added, ours), _as_written(dropped, theirs)
    if added and dropped:
        remedy = f"Change {quoted(added)} to {quoted(dropped)} in those {key}s."
    elif added:
        remedy = f"Remove {quoted(added)} from those {key}s."
    else:
        remedy = f"Add {quoted(dropped)} to those {key}s."
    return ScorecardError(
        f"{counted(len(pairs), f'{key} differs', f'{key}s differ')} from those of {base.name} only "
        f"by {quoted(added or dropped)}, such as {quoted(ours)} for {quoted(theirs)}",
        f"{remedy} If they really name other audio, remove their rows.",
        path=source.name,
    )


def _as_written(constant: str, name: str) -> str:
    start = name.lower().rfind(constant)
    return name[start : start + len(constant)] if start >= 0 else constant
