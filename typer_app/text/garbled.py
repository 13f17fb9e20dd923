"""UTF-8 that was read as Windows-1252, such as Ã© for é: how to find it, and repair some."""

import re

# The bytes that continue a UTF-8 character, as Windows-1252 or Latin-1 shows them.
_TAIL = r"[\x80-\xBF€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# Polars reads these three too.
GARBLED = rf"\uFFFD|â€|(?:[Â-ß]{_TAIL}|[à-ï]{_TAIL}{{2}}){{2}}|[a-z][ÂÃÅÉ]{_TAIL}|[ÃÅ]{_TAIL}[a-z]"
REPAIRABLE = rf"[ÂÃ]{_TAIL}|â€{_TAIL}"
TRIGGERS = "[ÂÃ€]"

# Only beside a small letter is it certain: IRMÃ… is Portuguese.
_CERTAIN = re.compile(rf"(?<=[a-z])(?:[ÂÃ]{_TAIL})+|(?:[ÂÃ]{_TAIL})+(?=[a-z])|â€{_TAIL}")


def repaired(text: str) -> str:
    """Restore the accented letters and the punctuation that can be nothing else."""
    return _CERTAIN.sub(_decoded, text) if "Ã" in text or "Â" in text or "â€" in text else text


def _decoded(match: re.Match[str]) -> str:
    data = bytes(ord(one) if one <= "\xff" else one.encode("cp1252")[0] for one in match[0])
    return re.sub(r"\s", " ", data.decode())
