"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from typer_app.errors import ScorecardError


def option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Text = str | None
Texts = list[str] | None
Paths = list[Path] | None

RunArgument = Annotated[str, argument("RUN", "SYSTEM@VERSION; its latest date, unless narrowed.")]
By = Annotated[Texts, option("NAME", "Break down by duration or an attribute; A,B crosses two.")]
OfTestSet = Annotated[Text, option("NAME", "The run on this test set.")]
OfDate = Annotated[Text, option("YYYY-MM-DD", "The run of this date.")]
OfMode = Annotated[Text, option("forced|detected", "The run in this language mode.")]
OfVocabulary = Annotated[Text, option("NAME", "The run with this vocabulary; '' for none.")]
BaselineDate = Annotated[Text, option("YYYY-MM-DD", "The baseline's run of this date.")]
UnderNormalizer = Annotated[Text, option("NAME", "A scoring other than the primary one.")]

Date = Annotated[Text, option("YYYY-MM-DD", "The day of the measurement. Default: today.")]
Format = Annotated[Text, option("NAME", "The input's format, if it is not recognised.")]
Columns = Annotated[
    Texts, option("ROLE=HEADER", "The column for a role, as in hypothesis=output.", "--column")
]
Encoding = Annotated[Text, option("NAME", "The input's encoding, such as cp1256.")]
Normalizer = Annotated[Text, option("NAME", "A preset, or one from scorecard.toml.")]
Aligner = Annotated[str, option("levenshtein|sclite", "sclite gives sclite's own counts.")]
OptionalWords = Annotated[
    bool, flag("--optional-words", "A reference word in (parentheses) may be left out.")
]
AsPaired = Annotated[bool, flag("--as-paired", "Score rows that seem to be out of step.")]
Notice = Annotated[Text, option("TEXT", "What every page must say about the data.")]
Replace = Annotated[bool, flag("--replace", "Overwrite what is stored under this identity.")]
Revise = Annotated[bool, flag("--revise", "Make a new revision of the test set.")]
DryRun = Annotated[bool, flag("--dry-run", "Show what was read; store nothing.")]

Json = Annotated[bool, flag("--json", "Print JSON.")]
Markdown = Annotated[bool, flag("--markdown", "Print Markdown.")]
Full = Annotated[bool, flag("--full", "Print every table, and not only the answer.")]
Latex = Annotated[bool, flag("--latex", "Print a table for a paper.")]


def keywords(context: typer.Context, *apart_from: str) -> dict[str, Any]:
    """Give a command's parameters to the Workspace method that has the same ones."""
    left_out = {"as_json", "markdown", "latex", "full", *apart_from}
    given = {name: value for name, value in context.params.items() if name not in left_out}
    for name in given.keys() & {"columns", "conditions"}:
        given[name] = _pairs(f"--{name.removesuffix('s')}", given[name])
    return given


def _pairs(name: str, given: Texts) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for item in given or ():
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals):
            raise ScorecardError(f"{name} {item!r} is not a pair.", f"Write {name} KEY=VALUE.")
        if pairs.setdefault(key, value) != value:
            raise ScorecardError(f"{name} gives {key!r} two values.", "Give it once.")
    return pairs
