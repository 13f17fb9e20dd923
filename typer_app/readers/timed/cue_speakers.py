"""Speakers' labels in the text of subtitles, told from speech that has a colon in it."""

import re
from collections import Counter

from typer_app.readers.timed.segments import Segment

_NUMBER = r"(speaker(?:[ _]?\d{1,3}|[ _][a-z?]\d?))"
_NUMBERED = rf"(?i:[\[(]{_NUMBER}[\])]:?|(?<!\w){_NUMBER}:)"
_DASH = r"^(?:[->]+ ?)?"
# Accents, and the vowel signs and tones of Arabic, N'Ko and Indic scripts, are not in \w.
_LETTER = r"\w\u0300-\u036f\u064b-\u065f\u07eb-\u07f3\u0900-\u0dff"
_OPENING = re.compile(rf"{_DASH}([^\W\d][{_LETTER}.,'’()/@| -]{{0,59}}): (.?)")
# In broadcast captions, >> marks a new speaker.
_MARKED = re.compile(rf">> ?([^\W\d][{_LETTER}.'’()-]*(?: [{_LETTER}.'’()-]+){{0,3}}):(?= |$)")
_SOUND = re.compile(r"[\[(].*[\])]|\W*")
_HEADING = re.compile(
    r"(?i)(?:note|rule|step|tip|lesson|chapter|part|point|number|question|answer|example|warning"
    r"|remember|first|second|third|finally|règle|étape|chapitre|exemple|attention)\b"
)


def with_speakers(cues: list[Segment]) -> list[Segment]:
    """Move speaker labels out of the cues' texts.

    A label holds until the next. `Speaker 1:` and `>> ANN:` are labels even within a cue.
    """
    marked = {name for cue in cues for name in _MARKED.findall(cue.text) if _is_name(name)}
    forms = [
        rf"{before}({'|'.join(map(re.escape, sorted(names)))}):{after}"
        for before, names, after in ((_DASH, _names(cues), " "), (">+ ?", marked, "(?= |$)"))
        if names
    ]
    label = re.compile("|".join([*forms, _NUMBERED]))
    speaker, labelled = None, []
    for cue in cues:
        at = 0
        for match in (*label.finditer(cue.text), None):
            words = cue.text[at : match.start() if match else None].strip()
            if words.strip("-> ") or not match:
                labelled.append(cue._replace(text=words, speaker=cue.speaker or speaker))
            if match:
                speaker, at = next(filter(None, match.groups())), match.end()
    return labelled


def _names(cues: list[Segment]) -> set[str]:
    """Give the openings, such as `Ann:`, that are labels.

    There are some if every cue has one, or if the first has and the names keep returning. One that
    comes only once must also be written like those that return.
    """
    openings = [_OPENING.match(cue.text) for cue in cues if not _SOUND.fullmatch(cue.text)]
    matches = [match for match in openings if match]
    counts = Counter(match[1] for match in matches)
    if len(matches) < 2 or not openings[0]:
        return set()
    if len(matches) < len(openings) and not 1 < len(counts) <= 2 * len(matches) / 3:
        return set()
    returning = [match for match in matches if counts[match[1]] > 1]
    any_form = any(not _is_name(match[1]) for match in returning)
    any_case = not returning or any(match[2].islower() for match in returning)
    return {
        name
        for name, following in (match.groups() for match in matches)
        if counts[name] > 1
        or ((any_form or _is_name(name)) and (any_case or not following.islower()))
    }


def _is_name(words: str) -> bool:
    """Tell `Ann de Vries` and `ann` from `Here is the thing` and `Step Two`."""
    first, *others = words.partition(" (")[0].split()
    ends_like_a_sentence = bool(others) and others[-1].islower() and not first.islower()
    return not (ends_like_a_sentence or _HEADING.match(words))
