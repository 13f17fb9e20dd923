"""A TOML file checked against a model, with errors that name the line and the nearest key."""

import difflib
import re
import tomllib
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from typer_app.errors import ScorecardError
from typer_app.small_files import read_text

MAX_BYTES = 1_000_000

KeyPath = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "dict_type": "a table",
    "model_type": "a table",
    "list_type": "a list in square brackets",
    "string_type": "text in quotes",
    "bool_type": "true or false, without quotes",
    "int_type": "a whole number, without quotes",
    "float_type": "a number, without quotes",
}


class SettingsFile:
    """A TOML file that keeps its text, so that an error can name a line."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path, MAX_BYTES)

    def validated(self, model: type[Model]) -> Model:
        """Give the settings as this model, or refuse them at the line of the first problem."""
        try:
            return model.model_validate(tomllib.loads(self.text))
        except RecursionError:
            raise ScorecardError("The settings are nested too deeply.", path=self.path) from None
        except ValidationError as invalid:
            # A misspelt key is the cause of whatever else is then missing.
            problem = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            place = tuple(part for part in problem["loc"] if part != "[key]")
            raise self.error(place, *_explained(problem, place, model)) from None
        except ValueError as invalid:
            raise self._syntax_error(str(invalid)) from None

    def error(self, place: KeyPath, cause: str, remedy: str) -> ScorecardError:
        """Make an error at the line that defines this key."""
        return ScorecardError(cause, remedy, path=self.path, line=self._line_of(place))

    def _syntax_error(self, message: str) -> ScorecardError:
        lines = self.text.rstrip().split("\n")
        position = re.search(r"at line (\d+)", message)
        line = min(int(position[1]), len(lines)) if position else len(lines)
        remedy = "Text goes in straight quotes, and so does a key with + or non-ASCII letters."
        if percentage := re.search(r"=\s*(\d+(?:[.,]\d+)?)\s*%", lines[line - 1]):
            remedy = _as_fraction(float(percentage[1].replace(",", ".")))
        elif re.search(r"=\s*\d+,\d", lines[line - 1]):
            remedy = "Write numbers with a decimal point, as in 0.30."
        elif "\xa0" in lines[line - 1]:
            remedy = "The line holds a no-break space. Type an ordinary one."
        elif "twice" in message or "overwrite" in message:
            remedy = "Give each key and each [table] once. Gate rules are [[gate.protect]]."
        cause = f"This is not valid TOML: {message.split(' (at ')[0]}."
        return ScorecardError(cause, remedy, path=self.path, line=line)

    def _line_of(self, place: KeyPath) -> int:
        """Find the line that defines this place, or as much of it as is there.

        No parser keeps positions, so this edits the place and sees where the text changes.
        """
        import tomlkit
        from tomlkit.items import AoT, Table

        item: Any = (document := tomlkit.parse(self.text))
        for part in place:
            if part not in (range(len(item)) if isinstance(item, AoT) else item):
                break
            parent, key, item = item, part, item[part]
            if not isinstance(item, dict | AoT):
                break
        if item is document:
            return 1
        before = document.as_string().split("\n")
        if isinstance(item, Table) and not item.is_super_table():
            item.comment("here")
        else:
            del parent[key]
        edits = enumerate(zip_longest(before, document.as_string().split("\n")))
        at = next((at for at, (old, new) in edits if old != new), 0)
        # The library regroups [[tables]] that alternate, so the line is looked up by its text.
        alike = [n for n, line in enumerate(self.text.split("\n"), 1) if line == before[at]]
        return next(iter(alike[before[:at].count(before[at]) :]), at + 1)


def _explained(problem: ErrorDetails, place: KeyPath, model: type[BaseModel]) -> tuple[str, str]:
    """Give the cause and the remedy for one of pydantic's problems."""
    name = ".".join(part for part in place if isinstance(part, str))
    kind, value, context = problem["type"], problem["input"], problem.get("ctx", {})
    if kind == "extra_forbidden":
        keys = _keys_at(model, place[:-1])
        given = str(place[-1]).lower()
        close = difflib.get_close_matches(given, keys, cutoff=0.4)
        nearest = sorted(close, key=lambda key: key[0] != given[:1])  # seldom the mistyped letter
        guess = f'Did you mean "{nearest[0]}"? ' if nearest else ""
        return f'Unknown setting "{name}".', f"{guess}The settings here are {', '.join(keys)}."
    if kind == "literal_error":
        return f'{name} cannot be "{value}".', f"Use {context['expected']}.".replace("'", '"')
    if context.get("le", context.get("lt")) == 1 and 1 <= value <= 100:
        return f"{name} is {value}, which looks like a percentage.", _as_fraction(value)
    if kind == "float_type" and (typed := re.fullmatch(r"(\d+(?:\.\d+)?) *%", str(value))):
        return f'{name} is "{value}", which is not a fraction.', _as_fraction(float(typed[1]))
    if kind in _EXPECTED:
        return f"{name} must be {_EXPECTED[kind]}.", _likely_intent(value, place, model)
    return f"{name}: {context.get('error', problem['msg'])}.", ""


def _likely_intent(value: Any, place: KeyPath, model: type[BaseModel]) -> str:
    if isinstance(value, str) and f"{place[-1]}_file" in _keys_at(model, place[:-1]):
        return f'To name a file, write {place[-1]}_file = "{value}".'
    if place == ("gate", "protect"):
        return "Start each rule with [[gate.protect]], in double brackets."
    return ""


def _as_fraction(percentage: float) -> str:
    return f"Rates are fractions: for {percentage:g}%, write {percentage / 100:g}."


def _keys_at(model: type[BaseModel], place: KeyPath) -> list[str]:
    schema = node = model.model_json_schema()
    for part in place:
        inner = node.get("items") or node.get("additionalProperties") or {}
        node = node.get("properties", {}).get(part, inner)
        if "$ref" in node:
            node = schema["$defs"][node["$ref"].rpartition("/")[2]]
    return list(node.get("properties", {}))
