"""Letters that are written in two ways: Traditional and Simplified Chinese, and Russian ё and е."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from opencc import OpenCC

_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


def simplified(tokens: Sequence[str]) -> Sequence[str]:
    """Give the tokens in Simplified Chinese, or the very same object if nothing changes.

    Japanese never changes.
    """
    text = "".join(tokens)
    if text.isascii() or not _HAN.search(text) or _KANA.search(text):
        return tokens
    # Whole phrases are converted, since 乾 becomes 干 in 乾燥 but stays in 乾隆.
    converted = _converter("t2s").convert(text).replace("著", "着")
    if converted == text or len(converted) != len(text):
        return tokens
    letters = iter(converted)
    return ["".join(next(letters) for _ in token) for token in tokens]


def without_yo(tokens: Sequence[str]) -> Sequence[str]:
    """Give the tokens with е for ё, or the very same object if nothing changes."""
    text = "".join(tokens)
    if "ё" not in text and "е\u0308" not in text:
        return tokens
    return [token.replace("ё", "е").replace("е\u0308", "е") for token in tokens]


@lru_cache(maxsize=50_000)
def are_variants(one: str, other: str, folded: str) -> bool:
    """Tell whether two tokens that fold to the same text are one word.

    For example, 發 and 髮 both become 发, but in Traditional Chinese they are two words.
    """
    if folded in (one, other) or not _HAN.search(folded):
        return True
    return bool(_converter("t2tw").convert(one) == _converter("t2tw").convert(other))


@cache
def _converter(name: str) -> "OpenCC":
    from opencc import OpenCC

    return OpenCC(name)
