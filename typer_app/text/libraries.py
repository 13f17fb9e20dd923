"""The libraries whose own data shapes a count, such as dictionaries and number words.

pyproject.toml holds each of them to the version that the presets were defined with. Where another
version is installed all the same, it becomes part of the signature, so that its counts are never
compared with those of the expected version.
"""

from collections.abc import Iterable
from functools import cache
from importlib import metadata

from typer_app.text.settings import Choices

EXPECTED_VERSIONS = {
    "babel": "2.19.0",
    "icu4py": "1.2.0",
    "opencc": "1.4.2",
    "text2num": "3.1.0",
    "unicode-rbnf": "2.4.1",
}


def unexpected_versions(all_choices: Iterable[Choices]) -> dict[str, str]:
    """Give the installed version of each library that these choices use, unless it is expected."""
    used = {library for choices in all_choices for library in _libraries_used(choices)}
    installed = {library: _installed_version(library) for library in sorted(used)}
    return {
        library: version
        for library, version in installed.items()
        if version != EXPECTED_VERSIONS[library]
    }


def _libraries_used(choices: Choices) -> set[str]:
    used = set()
    if choices.digits == "spell":
        used.add("unicode-rbnf")
    if choices.dictionary_words:
        used.add("icu4py")
    if choices.forgive_chinese_script:
        used.add("opencc")
    if choices.forgive_numbers or choices.element_amounts:
        used |= {"babel", "icu4py", "text2num", "unicode-rbnf"}
    return used


@cache
def _installed_version(library: str) -> str:
    return metadata.version(library)
