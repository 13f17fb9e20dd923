"""The labels of rows, worded from their scope, code or tag.

The views have English label columns for analysts. Reports and pages use these functions instead,
so that a label follows the reader's locale.
"""

import re
from collections.abc import Mapping
from typing import Any

from typer_app.languages import language_name
from typer_app.messages import Text, message, message_in, sentences
from typer_app.report import language_names
from typer_app.wording import Metric

ALL_LANGUAGES = message("All languages")
ALL_ELEMENTS = message("All elements")
NOT_GIVEN = message("(not given)")
SCOPE_LABELS = {
    "micro": message("All words (micro)"),
    "macro": message("Language average (macro)"),
    "weighted": message("Weighted by traffic"),
}
# The usual types of decisive element. Any other is the user's own word, and stays.
_TYPES = {
    "address": message_in("type of decisive element", "address"),
    "amount": message_in("type of decisive element", "amount"),
    "date": message_in("type of decisive element", "date"),
    "name": message_in("type of decisive element", "name"),
    "number": message_in("type of decisive element", "number"),
    "order": message_in("type of decisive element", "order"),
    "place": message_in("type of decisive element", "place"),
    "product": message_in("type of decisive element", "product"),
    "quantity": message_in("type of decisive element", "quantity"),
}

# A range such as "2-5 s" is a fixed code: the views give it, and the settings can name it.
_NUMBER = r"-?[0-9.]+(?:e[-+][0-9]+)?"
_BELOW = re.compile(rf"under ({_NUMBER})( s)?")
_FROM = re.compile(rf"({_NUMBER})( s)? or more")
_BETWEEN = re.compile(rf"({_NUMBER})(-| to )({_NUMBER})( s)?")
_CROSSED = " × "


def row_label(row: Mapping[str, Any]) -> Text:
    """Word what a row is about: a group, a type of element, a language, or all of them.

    For a record such as a `Difference`, pass `vars(record)`.
    """
    if row.get("value") is not None:
        return group_label(row["value"])
    if row.get("element_type"):
        return type_label(row["element_type"])
    if row.get("scope") in SCOPE_LABELS:
        return SCOPE_LABELS[row["scope"]]
    if row.get("language"):
        # A difference holds the language's stored name as its label.
        return language_label(row["language"], row.get("language_name") or row.get("label"))
    return ALL_ELEMENTS if "element_type" in row else ALL_LANGUAGES


def language_label(tag: str | None, stored_name: str | None = None) -> Text:
    """Name a language from its tag. A row without a tag pools all languages.

    Pass the stored name where there is one: a name that the user chose in the settings stays.
    """
    if tag is None:
        return ALL_LANGUAGES
    if stored_name and stored_name != language_name(tag):
        return sentences(stored_name)
    return language_names.of_language(tag)


def language_and_metric(row: Mapping[str, Any]) -> str:
    """Name a row's language, and its metric unless that is WER."""
    metric = Metric.of(row["primary_metric"], row.get("word_unit"))
    return metric.mark(language_label(row["language"], row.get("language_name")))


def type_label(element_type: str) -> Text:
    """Name a type of decisive element."""
    return _TYPES.get(element_type) or sentences(element_type)


def type_of(row: Mapping[str, Any]) -> Text | None:
    """Name a row's type of decisive element. A row that pools all types has none."""
    return type_label(row["element_type"]) if row["element_type"] else None


def script_label(code: str) -> Text:
    """Name a script from its ISO 15924 code."""
    return language_names.of_script(code)


def group_label(value: str) -> Text:
    """Word a group's value: a duration bucket, a range, none given, or the user's own text."""
    if _CROSSED in value:
        first, second = map(group_label, value.split(_CROSSED, 1))
        return message("{first} × {second}", first=first, second=second)
    if value == "(not given)":
        return NOT_GIVEN
    if below := _BELOW.fullmatch(value):
        return message("under {limit}", limit=_amount(*below.groups()))
    if at_least := _FROM.fullmatch(value):
        return message("{limit} or more", limit=_amount(*at_least.groups()))
    if between := _BETWEEN.fullmatch(value):
        low, separator, high = between[1], between[2], _amount(between[3], between[4])
        if separator == "-":
            return message("{low}-{high}", low=low, high=high)
        return message("{low} to {high}", low=low, high=high)
    return sentences(value)


def dimension_label(dimension: str) -> Text:
    """Name what a breakdown goes by: the duration, a user's attribute, or two of them crossed."""
    if _CROSSED in dimension:
        first, second = map(dimension_label, dimension.split(_CROSSED, 1))
        return message("{first} × {second}", first=first, second=second)
    return message("duration") if dimension == "duration" else sentences(dimension)


def _amount(numeral: str, unit: str | None) -> str:
    return message("{seconds} s", seconds=numeral) if unit else numeral
