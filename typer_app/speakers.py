"""Tell which speaker labels name the same person, and which name nobody."""

import re
import unicodedata

# What spreadsheets, data frames and people write where the speaker is not known.
_PLACEHOLDERS = frozenset(
    {
        *("", "-", "--", "–", "—", "?", "??", "???", "."),
        *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n"),
        *("unknown", "unk", "<unk>", "unknown speaker", "unidentified", "unspecified"),
        *(
            "missing",
            "undefined",
            "not available",
            "not given",
            "blank",
            "tbd",
            "todo",
            "anonymous",
        ),
        *("withheld", "private", "restricted", "blocked"),
        *("inconnu", "inconnue", "n/d", "غير معروف", "مجهول"),
    }
)
_GIVEN_NAMES = ("Na", "Nan", "Nil")

_ROLES = "agent|caller|customer|client"
_SPEAKER = "speaker|spk|locuteur"
# Labels that name a part in a call, which another person plays in each recording.
ROLE_LABEL = rf"(?i)^(?:(?:{_SPEAKER})[ _]?\d{{1,2}}|[ab]|{_ROLES})$"
# Where a format numbers its speakers afresh in each recording, so does any short label, such as 1.
LOCAL_LABEL = rf"(?i)^(?:(?:{_SPEAKER}|channel|s)?[ _]?(?:\d{{1,2}}|[a-z])|{_ROLES})$"


def canonical_speaker(label: str) -> str:
    """Give the form in which labels are compared, so that `Ann`, `ann` and `ANN ` are one."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def counted_speaker(label: str) -> str:
    """Give the form in which labels are counted, so that `Ann Lee` and `ann_lee` are one person.

    So are `1`, `01` and a spreadsheet's `1.0`. To join two people by mistake only widens an
    interval, so this may be looser than the form by which a person is forgotten.
    """
    canonical = canonical_speaker(label)
    if number := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", canonical):
        return number[1]
    return re.sub(r"[\s_.-]+", " ", canonical)


def names_nobody(label: str) -> bool:
    """Tell whether a label such as `N/A` only says that the speaker is not known."""
    return (
        canonical_speaker(label).strip("()[]") in _PLACEHOLDERS
        and label.strip() not in _GIVEN_NAMES
    )
