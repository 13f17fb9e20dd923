"""Say why two runs are not comparable, and what else differs between them."""

from collections.abc import Sequence
from typing import Any, Literal

from typer_app.messages import Text, message, plural, sentences
from typer_app.report.language_modes import mode_name
from typer_app.store.catalog import Scoring
from typer_app.verdicts.comparability import Reason, is_undisclosed
from typer_app.verdicts.note import Note
from typer_app.wording import joined

_NOT_DECLARED = message("not declared")
_SLICED_BY = {
    "audio": message("by audio language"),
    "reference": message("by reference language"),
    "speaker": message("by speaker language"),
}


def summary(reason: Reason) -> Text:
    """Say what kind of thing differs, without the details."""
    match reason.code:
        case "test_set":
            return message("The test sets differ.")
        case "normalizer":
            return message("The normalizer signatures differ.")
        case "language_mode":
            return message("The language modes differ.")
        case "custom_vocabulary":
            return message("The custom vocabularies differ.")
        case "condition":
            return message("The condition {name} must match and does not.", **reason.values)
        case "period":
            return plural(
                "The systems were measured {count} day apart, more than the {period} that count "
                "as one period.",
                "The systems were measured {count} days apart, more than the {period} that count "
                "as one period.",
                reason.values["days"],
                period=reason.values["period"],
            )
        case "nothing_shared":
            return message("The two runs share no utterance with words in it.")


def cause(reason: Reason) -> Text:
    """Say what differs, and how each side has it."""
    if reason.code in ("period", "nothing_shared"):
        return summary(reason)
    sides = {side: _side(reason.code, reason.values[side]) for side in ("baseline", "candidate")}
    match reason.code:
        case "test_set":
            return message("The test sets differ: {baseline} and {candidate}.", **sides)
        case "normalizer":
            return message("The normalizer signatures differ: {baseline} and {candidate}.", **sides)
        case "language_mode":
            return message("The language modes differ: {baseline} and {candidate}.", **sides)
        case "custom_vocabulary":
            return message("The custom vocabularies differ: {baseline} and {candidate}.", **sides)
    return message(
        "The condition {name} must match and does not: {baseline} and {candidate}.",
        name=reason.values["name"],
        **sides,
    )


def _side(code: str, side: Any) -> str:
    """Name what one of the two runs has of the thing that differs."""
    match code:
        case "test_set":
            return message("{test_set} revision {revision}", **side)
        case "normalizer":
            values = side | {"slice_by": _SLICED_BY[side["slice_by"]]}
            return message("{normalizer} ({signature}, {aligner}, {slice_by})", **values)
        case "language_mode":
            return mode_name(side["language_mode"], side["language_mode_stated"])
        case "custom_vocabulary":
            return side["custom_vocabulary"] or message("none")
    return side or _NOT_DECLARED


def remedy(reason: Reason) -> str:
    """Tell the publisher what to do, ending with the command. It is empty if nothing can help."""
    values = reason.values
    match reason.code:
        case "test_set":
            return message("Measure both on one: {command}", **values)
        case "normalizer":
            return message("Score both one way: {command}", **values)
        case "language_mode":
            return message("Measure both one way: {command}", **values)
        case "custom_vocabulary":
            return message("Set one against its own raw system: {command}", **values)
        case "condition":
            return message(
                "Measure both one way, or take {name} out of compare.must_match: {command}",
                **values,
            )
        case "period":
            return message("Run {run} again and add it with: {command}", **values)
        case "nothing_shared":
            return ""


def cause_and_remedy(reason: Reason) -> Text:
    return sentences(cause(reason), remedy(reason))


def confounder_label(note: Note) -> Text:
    """Word one confounder, as an item of a list."""
    values = note.values
    match note.code:
        case "date":
            return message("date: {baseline} → {candidate}", **values)
        case "skipped":
            return plural(
                "{run} has no transcript for {count} utterance, left out of the figures",
                "{run} has no transcript for {count} utterances, left out of the figures",
                values["count"],
                run=values["run"],
            )
        case "missing":
            return plural(
                "{run} has no transcript for {count} utterance, scored as all deleted",
                "{run} has no transcript for {count} utterances, scored as all deleted",
                values["count"],
                run=values["run"],
            )
        case "failed":
            return plural(
                "{run} has {count} failed request, scored as all deleted",
                "{run} has {count} failed requests, scored as all deleted",
                values["count"],
                run=values["run"],
            )
    given = {key: _NOT_DECLARED if value is None else value for key, value in values.items()}
    return message("{name}: {baseline} → {candidate}", **given)


def confounder_list(notes: Sequence[Note]) -> Text:
    """List confounders with semicolons, since they have commas of their own."""
    return sentences(*map(confounder_label, notes), separator=message("; "))


def on_confounders(notes: Sequence[Note]) -> Text | None:
    if not notes:
        return None
    return message("This also differed: {confounders}.", confounders=confounder_list(notes))


def on_undisclosed(
    scorings: Sequence[Scoring], result: Literal["comparison", "ranking"]
) -> list[str]:
    """Say that a result cannot be reproduced if one of its versions is not named."""
    systems = sorted({scoring.system for scoring in scorings if is_undisclosed(scoring)})
    if not systems:
        return []
    if result == "ranking":
        sentence = message(
            "The exact version of {systems} is not disclosed, so this ranking cannot be "
            "reproduced.",
            systems=joined(systems),
        )
    else:
        sentence = message(
            "The exact version of {systems} is not disclosed, so this comparison cannot be "
            "reproduced.",
            systems=joined(systems),
        )
    return [sentence]


def on_undeclared(conditions: Sequence[str]) -> list[str]:
    """Name the conditions in `compare.must_match` that could not be checked."""
    if not conditions:
        return []
    sentence = message(
        "These conditions must match, but no run here declares them: {conditions}.",
        conditions=joined(conditions),
    )
    return [sentence]
