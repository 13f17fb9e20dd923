"""The scripts that are written without spaces between words, and how long a text may be.

Stored counts rest on these lists, so a change to them needs a new version of every normalizer.
"""

from collections.abc import Iterable

# The most words in one reference or hypothesis. Where a script is cut into characters, each
# character is a word.
MAX_WORDS = 200_000

# Each script's ISO 15924 code, and its name in Unicode.
_NAMES = {
    "Hani": "Han",
    "Hira": "Hiragana",
    "Kana": "Katakana",
    "Bopo": "Bopomofo",
    "Yiii": "Yi",
    "Thai": "Thai",
    "Laoo": "Lao",
    "Khmr": "Khmer",
    "Mymr": "Myanmar",
    "Tibt": "Tibetan",
    "Lana": "Tai_Tham",
    "Talu": "New_Tai_Lue",
    "Java": "Javanese",
    "Bali": "Balinese",
}
UNSPACED_SCRIPTS = tuple(_NAMES)
# Those that a dictionary can cut into words.
DICTIONARY_SCRIPTS = ("Thai", "Laoo", "Khmr", "Mymr")
# Those in which a character is a whole syllable.
SYLLABIC_SCRIPTS = ("Hani", "Hira", "Kana", "Yiii")


def characters_of(scripts: Iterable[str]) -> str:
    """Give the inside of a character class, in a form that `regex`, Polars and DuckDB all read."""
    return "".join(rf"\p{{{_NAMES[script]}}}" for script in scripts)


# Unicode gives Japanese's long-vowel and closing marks to no script, so they are added here.
UNSPACED = characters_of(UNSPACED_SCRIPTS) + "ー〆"
IN_DICTIONARY = characters_of(DICTIONARY_SCRIPTS)
