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
    source_ids, base_ids = _unmatched(source, base, key), _unmatched(base, source, key)
    if not (source_ids and base_ids):
        return
    for added, dropped, pairs in _explanations(list(source_ids), list(base_ids)):
        pairs = [(source_ids[first], base_ids[second]) for first, second in pairs]
        if not pairs or 2 * len(pairs) < min(len(source_ids), len(base_ids)):
            continue
        if _is_a_tag(added, dropped, len(pairs)) or _texts_agree(source, base, key, pairs):
            raise _refusal(source, base, key, added, dropped, pairs)


def _unmatched(source: Transcripts, other: Transcripts, key: str) -> dict[str, str]:
    """Give each id that the other side lacks, by its name without folder, extension or case."""
    ids = source.frame[key].drop_nulls().unique(maintain_order=True)
    ids = ids.filter(~ids.is_in(other.frame[key].implode()))
    return dict(zip(base_names(ids), ids, strict=True))


def _explanations(
    source_ids: list[str], base_ids: list[str]
) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Yield what the source's ids may add, what they may drop, and the ids that then pair."""
    for added, pairs in _insertions(source_ids, set(base_ids)):
        yield added, "", pairs
    for dropped, pairs in _insertions(base_ids, set(source_ids)):
        yield "", dropped, [(short, long) for long, short in pairs]
    source_start, source_end, source_cores = _cores(source_ids)
    base_start, base_end, base_cores = _cores(base_ids)
    pairs = [(name, base_cores[core]) for core, name in source_cores.items() if core in base_cores]
    if source_start == base_start:
        yield source_end, base_end, pairs
    elif source_end == base_end:
        yield source_start, base_start, pairs


def _insertions(long: list[str], short: set[str]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Yield the texts whose removal turns most long ids into short ones, with those pairs."""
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
    """Tell whether the hypotheses of these pairs resemble their references."""
    if len(pairs) < _FEWEST or "hypothesis" not in source.frame or "reference" not in base.frame:
        return False
    hypotheses = dict(source.frame.select(key, "hypothesis").iter_rows())
    references = dict(base.frame.select(key, "reference").iter_rows())
    sample = pairs[:_SAMPLE]
    alike = sum(
        fuzz.ratio(hypotheses[source_id], references[base_id], processor=utils.default_process)
        >= _ALIKE
        for source_id, base_id in sample
    )
    # Where several people read one script, the same text is no sign of the same audio.
    return 2 * alike > len(sample) and 2 * len(set(references.values())) > len(references)


def _refusal(
    source: Transcripts,
    base: Transcripts,
    key: str,
    added: str,
    dropped: str,
    pairs: list[tuple[str, str]],
) -> ScorecardError:
    source_id, base_id = pairs[0]
    added, dropped = _as_written(added, source_id), _as_written(dropped, base_id)
    if added and dropped:
        remedy = f"Change {quoted(added)} to {quoted(dropped)} in those {key}s."
    elif added:
        remedy = f"Remove {quoted(added)} from those {key}s."
    else:
        remedy = f"Add {quoted(dropped)} to those {key}s."
    return ScorecardError(
        f"{counted(len(pairs), f'{key} differs', f'{key}s differ')} from those of {base.name} only "
        f"by {quoted(added or dropped)}, such as {quoted(source_id)} for {quoted(base_id)}",
        f"{remedy} If they really name other audio, remove their rows.",
        path=source.name,
    )


def _as_written(constant: str, name: str) -> str:
    """Give the constant in the case that it has in this id."""
    start = name.lower().rfind(constant)
    return name[start : start + len(constant)] if start >= 0 else constant
