"""Tell which speaker labels name the same person, and which name nobody."""

import unicodedata

# What spreadsheets, data frames and people write where the speaker is not known.
_PLACEHOLDERS = frozenset(
    {
        *("", "-", "--", "–", "—", "?", "??", "???", "."),
        *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n"),
        *("unknown", "unk", "<unk>", "unknown speaker", "unidentified", "unspecified"),
        *("missing", "undefined", "not available", "not given", "(not given)", "(blank)"),
        *("inconnu", "inconnue", "n/d", "غير معروف", "مجهول"),
    }
)
_GIVEN_NAMES = ("Na", "Nan", "Nil")


def canonical_speaker(label: str) -> str:
    """Give the form in which labels are compared, so that `Ann`, `ann` and `ANN ` are one."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def names_nobody(label: str) -> bool:
    """Tell whether a label such as `N/A` only says that the speaker is not known."""
    return canonical_speaker(label) in _PLACEHOLDERS and label.strip() not in _GIVEN_NAMES
